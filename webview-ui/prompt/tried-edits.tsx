import type { VNode } from "preact";
import { type Fate, formatIn, type ShownSearch } from "../../src/protocol/improve";
import { Icon } from "../components/icon";

const FATES: Record<Fate, { title: string; icon: string }> = {
  refused: { title: "refused", icon: "circle-slash" },
  "screened-out": { title: "dropped", icon: "close" },
  dropped: { title: "dropped", icon: "close" },
  kept: { title: "kept", icon: "circle-filled" },
  unfinished: { title: "not finished", icon: "ellipsis" },
};

/** What became of each edit, the newest first. */
export function TriedEdits({ candidates, unit }: ShownSearch): VNode {
  const edits = candidates.filter(({ parent }) => parent !== null).reverse();
  return (
    <ul class="tried-edits" aria-label="Edits tried">
      {edits.map(({ number, fate, score, why, reason }) => (
        <li key={number}>
          <Icon name={FATES[fate].icon} tone="muted" />
          <div>
            <p dir="auto">
              <strong>
                Edit {number} {FATES[fate].title}.
              </strong>{" "}
              {why ?? (score !== null && `It scored ${formatIn(unit)(score)} on validation rows.`)}
            </p>
            <p class="muted small" dir="auto">
              {reason}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
