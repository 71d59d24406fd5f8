import type { ComponentChildren, VNode } from "preact";
import { Icon, type Tone } from "./icon";

type Kind = "info" | "warning" | "error";

const TONES: Record<Kind, Tone> = { info: "info", warning: "warning", error: "bad" };

interface NoticeProps {
  kind: Kind;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ kind, action, children }: NoticeProps): VNode {
  return (
    <div class="notice" role={kind === "error" ? "alert" : "note"}>
      <Icon name={kind} tone={TONES[kind]} />
      <p>
        {children} {action}
      </p>
    </div>
  );
}
