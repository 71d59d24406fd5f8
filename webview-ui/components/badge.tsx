import type { VNode } from "preact";
import { Icon, type Tone } from "./icon";

/** A row's outcome at a glance. */
export interface Badge {
  icon: string;
  tone: Tone;
  text: string;
  /** What the icon says, where the text does not. */
  meaning?: string;
}

export function RowBadge({ icon, tone, text, meaning }: Badge): VNode {
  return (
    <span class="badge">
      <Icon name={icon} tone={tone} label={meaning} />
      <strong>{text}</strong>
    </span>
  );
}
