import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { plural, type TagModel } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Meter } from "../components/meter";
import { useShowRows } from "../judge/use-show-rows";
import { usePanel } from "../panel-context";

const FEW_TAGS = 10;
const MOST_TAGS = 100;

function TagBar({ tag, scored, score }: TagModel): VNode {
  const { run, mode, state } = usePanel();
  const showRows = useShowRows();
  const chosen = state.query.tag === tag;
  return (
    <li>
      <button
        type="button"
        class="tag"
        aria-pressed={chosen}
        title={chosen ? "Show rows with any tag" : `Show the rows tagged ${tag}`}
        onClick={() => showRows({ ...state.query, tag: chosen ? undefined : tag })}
      >
        <span class="ellipsis">{tag}</span>
        {score ? <Meter share={score.value} interval={score.interval} /> : <span />}
        <span class="number">
          {score?.text ?? "No score"}{" "}
          <span class="muted">
            {score && (run.model.isPassRate ? "pass" : mode.describeUnit(run.model.unit))}
          </span>
        </span>
        <span class="number muted" title="95% interval">
          {score?.range}
        </span>
        <span class="number muted" title="Rows scored">
          {scored}
        </span>
      </button>
    </li>
  );
}

/** The score of each tag, those with the most rows first. A click filters the list. */
export function TagBars(): VNode | null {
  const { tags } = usePanel().run.model;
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
