import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCount, formatInterval, plural, type TagSummary } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Meter } from "../components/meter";
import { usePanel } from "../panel-context";

const FEW_TAGS = 5;
const MOST_TAGS = 100;

function TagBar({ tag, rows, scored, score, interval }: TagSummary): VNode {
  const { settings, mode, state, changeState } = usePanel();
  const { format, unit } = mode.meanOf(settings);
  const chosen = state.query.tag === tag;
  return (
    <li>
      <button
        type="button"
        class="tag"
        aria-pressed={chosen}
        title={chosen ? "Show rows with any tag" : `Show the rows tagged ${tag}`}
        onClick={() => changeState({ query: { ...state.query, tag: chosen ? undefined : tag } })}
      >
        <span class="ellipsis">{tag}</span>
        {score === null ? <span /> : <Meter share={score} interval={interval} />}
        <span class="number">
          {score === null ? "No score" : format(score)}{" "}
          <span class="muted">{score !== null && unit}</span>
        </span>
        <span class="number muted" title="95% interval">
          {interval && formatInterval(interval, format)}
        </span>
        <span class="number muted" title="Rows scored">
          {formatCount(scored)} of {formatCount(rows)}
        </span>
      </button>
    </li>
  );
}

/** The score of each tag, those with the most rows first. A click filters the list. */
export function TagBars(): VNode | null {
  const { tags } = usePanel().run.overview.summary;
  const [unfolded, setUnfolded] = useState(false);
  if (tags.length === 0) return null;
  const shown = tags.slice(0, unfolded ? MOST_TAGS : FEW_TAGS);
  const others = tags.length - shown.length;
  return (
    <div class="tags">
      <h2>By tag</h2>
      <ul class="bars" aria-label="Tags">
        {shown.map((summary) => (
          <TagBar key={summary.tag} {...summary} />
        ))}
      </ul>
      {unfolded && others > 0 && (
        <p class="muted">Not shown: {plural(others, "smaller tag")}. Search finds their rows.</p>
      )}
      {tags.length > FEW_TAGS && (
        <Button onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Fewer tags" : plural(others, "more tag")}
        </Button>
      )}
    </div>
  );
}
