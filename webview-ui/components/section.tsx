import type { ComponentChildren, VNode } from "preact";

interface SectionProps {
  title: string;
  /** Stands at the far end of the heading. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: SectionProps): VNode {
  return (
    <div class="section" role="group" aria-label={title}>
      <div class="section-heading">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </div>
  );
}
