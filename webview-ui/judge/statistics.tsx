import type { VNode } from "preact";
import type { FigureLine } from "../../src/protocol/trust";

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
