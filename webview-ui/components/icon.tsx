import type { VNode } from "preact";

export type Tone = "good" | "bad" | "warning" | "info" | "muted";

/** A codicon. Without a label it is decoration, and screen readers pass over it. */
export function Icon({ name, tone, label }: { name: string; tone?: Tone; label?: string }): VNode {
  const classes = ["codicon", `codicon-${name}`, tone && `tone-${tone}`].filter(Boolean).join(" ");
  if (label === undefined) return <span class={classes} aria-hidden="true" />;
  return <span class={classes} role="img" aria-label={label} title={label} />;
}
