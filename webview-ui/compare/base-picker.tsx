import type { VNode } from "preact";
import { caveatsOf, formatMean, type RunEntry, titleOfRun } from "../../src/protocol/history";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { MODE_VIEWS } from "../modes/mode-views";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";

function groupOf({ dataset, variant, promptPath, target }: RunEntry): string {
  const made = variant === undefined ? [promptPath, target] : [variant];
  return [dataset, ...made].filter(Boolean).join(" · ");
}

function labelOf(run: RunEntry): string {
  const parts = [
    run.variant,
    titleOfRun(run),
    formatMean(run, MODE_VIEWS[run.mode]),
    run.pinned && "pinned",
  ];
  return [...parts, ...caveatsOf(run)].filter(Boolean).join(" · ");
}

export function BasePicker({ baseId }: { baseId: string | undefined }): VNode {
  const { run, state, changeState, act } = usePanel();
  const { runId } = run.overview.header;
  const runs = useAnswer({ method: "runs" }).result;
  const others = runs?.filter((one) => one.runId !== runId) ?? [];
  const line = useAnswer({ method: "history" }).result ?? [];
  const inLine = new Set(line.map((one) => one.runId));
  const newest = line.at(-1);
  const own = newest && groupOf(newest);
  const groupFor = (one: RunEntry): string => (own && inLine.has(one.runId) ? own : groupOf(one));
  const groups = [...new Set(others.map(groupFor))].sort(
    (one, other) => Number(other === own) - Number(one === own),
  );
  const listed = others.some((one) => one.runId === baseId);

  return (
    <div class="toolbar base-picker">
      <label for="base">Against</label>
      <span class="select">
        <select
          id="base"
          value={listed ? baseId : ""}
          onChange={(event) => changeState({ baseId: event.currentTarget.value })}
        >
          {!listed && (
            <option value="" disabled selected>
              {runs && others.length === 0 ? "No other run" : "Pick a run"}
            </option>
          )}
          {groups.map((group) => (
            <optgroup key={group} label={group}>
              {others
                .filter((one) => groupFor(one) === group)
                .map((one) => (
                  <option key={one.runId} value={one.runId}>
                    {labelOf(one)}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
        <Icon name="chevron-down" />
      </span>
      {listed && baseId !== undefined && (
        <Button title="Show that run" onClick={() => act({ method: "openRun", runId: baseId })}>
          Open
        </Button>
      )}
      {state.baseId !== undefined && (
        <Button
          title="Compare with the pinned run, or else the last of another version"
          onClick={() => changeState({ baseId: undefined })}
        >
          Reset
        </Button>
      )}
    </div>
  );
}
