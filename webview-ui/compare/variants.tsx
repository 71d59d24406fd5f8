import type { VNode } from "preact";
import { caveatsOf, formatMean, type RunEntry, titleOfRun } from "../../src/protocol/history";
import { targetModel } from "../../src/protocol/results";
import { MODE_VIEWS } from "../modes/mode-views";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";

function TargetFigures({ run }: { run: RunEntry }): VNode | null {
  const target = targetModel(run);
  if (!target) return null;
  return (
    <span class="target-figures" title={target.line}>
      {target.short}
    </span>
  );
}

/** Switches between the prompts and targets that a suite runs side by side. */
export function Variants(): VNode | null {
  const { run, changeState, act } = usePanel();
  const { runId } = run.overview.header;
  const variants = useAnswer({ method: "variants" }).result ?? [];
  if (variants.length < 2) return null;
  return (
    <div class="variants" role="group" aria-label="Variants">
      {variants.map((one) => (
        <span key={one.variant} class="variant" aria-current={one.runId === runId}>
          <button
            type="button"
            class="ellipsis"
            title={`Show ${one.variant}: ${[titleOfRun(one), ...caveatsOf(one)].join(" · ")}`}
            onClick={() => void act({ method: "openRun", runId: one.runId })}
          >
            {one.variant}{" "}
            {one.state !== "running" && <strong>{formatMean(one, MODE_VIEWS[one.mode])}</strong>}
            {one.state !== "running" && caveatsOf(one).length > 0 && ` (${caveatsOf(one)[0]})`}
          </button>
          {one.state !== "running" && <TargetFigures run={one} />}
          {one.runId !== runId && (
            <button
              type="button"
              class="codicon codicon-git-compare"
              title={`Compare with ${one.variant}`}
              aria-label={`Compare with ${one.variant}`}
              onClick={() => changeState({ tab: "compare", baseId: one.runId })}
            />
          )}
        </span>
      ))}
    </div>
  );
}
