import type { ComponentChildren, VNode } from "preact";
import type { FigureLine } from "../../src/protocol/trust";

/** One question about the judge, with its answer. */
export function Topic({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="topic" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Statistics({ lines }: { lines: FigureLine[] }): VNode {
  return (
    <dl class="statistics">
      {lines.map(({ title, text, meaning }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            {text} <span class="muted">{meaning}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
