import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon";

interface ButtonProps {
  look?: "link" | "primary" | "secondary";
  icon?: string;
  title?: string;
  /** Ignores clicks, but unlike a disabled button keeps the keyboard's focus. */
  busy?: boolean;
  onClick: () => unknown;
  children: ComponentChildren;
}

export function Button({
  look = "link",
  icon,
  title,
  busy,
  onClick,
  children,
}: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={`button ${look}`}
      title={title}
      aria-disabled={busy}
      onClick={busy ? undefined : onClick}
    >
      {icon && <Icon name={busy ? "loading" : icon} />}
      {children}
    </button>
  );
}
