import type { ComponentChildren, VNode } from "preact";

/** One question about the judge, with its answer. */
export function Topic({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="topic" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
