import type { VNode } from "preact";
import type { ShownComparison } from "../../src/protocol/comparison";
import { Placeholder } from "../components/placeholder";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { BasePicker } from "./base-picker";
import { ChangeTables } from "./change-tables";
import { MovedRows } from "./moved-rows";
import { PromptDiff } from "./prompt-diff";
import { UnpairedRows } from "./unpaired-rows";
import { Verdict } from "./verdict";

function Comparison(shown: ShownComparison): VNode {
  return (
    <div class="comparison">
      <Verdict {...shown} />
      <PromptDiff {...shown} />
      <ChangeTables {...shown} />
      <MovedRows {...shown} />
      <UnpairedRows {...shown} />
    </div>
  );
}

export function CompareView(): VNode {
  const { baseId } = usePanel().state;
  const { result, failure } = useAnswer({ method: "comparison", baseId });
  return (
    <section class="results" aria-label="Comparison">
      <BasePicker baseId={baseId ?? result?.base.runId} />
      {result && <Comparison key={result.base.runId} {...result} />}
      {result === null && (
        <Placeholder icon="git-compare">
          <p>No earlier version has been judged.</p>
          <p>Change the prompt or the outputs, and press Run.</p>
        </Placeholder>
      )}
      {failure !== undefined && <Placeholder icon="error">{failure}</Placeholder>}
      {result === undefined && failure === undefined && (
        <Placeholder icon="loading">Comparing the runs…</Placeholder>
      )}
    </section>
  );
}
