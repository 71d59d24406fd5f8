import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon";

interface DisclosureProps {
  title: ComponentChildren;
  startOpen?: boolean;
  onToggle?: (open: boolean) => void;
  children: ComponentChildren;
}

/** A part that folds away. Its content, which may be long, is rendered only while it is open. */
export function Disclosure({ title, startOpen, onToggle, children }: DisclosureProps): VNode {
  const [open, setOpen] = useState(startOpen ?? false);

  function toggle(): void {
    setOpen(!open);
    onToggle?.(!open);
  }

  return (
    <div class="disclosure">
      <button type="button" class="disclosure-title" aria-expanded={open} onClick={toggle}>
        <Icon name={open ? "chevron-down" : "chevron-right"} />
        {title}
      </button>
      {open && <div class="disclosure-body">{children}</div>}
    </div>
  );
}
