import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { referencesOf, type RowContent } from "../../src/protocol/results";
import { closestText } from "./closest-text";
import { TextPair } from "./text-pair";
import { TextSection } from "./text-section";

/** The output beside a reference: at first the closest in words, then whichever is chosen. */
export function OutputAndReferences({ content }: { content: RowContent }): VNode {
  const references = referencesOf(content);
  const closest = useMemo(() => closestText(references, content.output ?? ""), [content]);
  const [chosen, choose] = useState<number>();
  const shown = chosen !== undefined && chosen < references.length ? chosen : closest;

  const output = { title: "Output", model: content.model, text: content.output };
  if (references.length === 0) return <TextSection {...output} />;
  const several = references.length > 1;
  const title = several ? `Reference ${shown + 1} of ${references.length}` : "Reference";
  return (
    <>
      {several && (
        <div class="reference-choice" role="group" aria-label="Reference to compare with">
          <span class="muted">Compare with reference</span>
          {references.map((_, index) => (
            <button
              key={index}
              type="button"
              class="toggle"
              aria-pressed={index === shown}
              onClick={() => choose(index)}
            >
              {index + 1}
              {index === closest && " (closest)"}
            </button>
          ))}
        </div>
      )}
      <TextPair base={{ title, text: references[shown] }} candidate={output} />
    </>
  );
}
