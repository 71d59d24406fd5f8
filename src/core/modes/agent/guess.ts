import type { RowContent } from "../../datasets/row";
import type { Criterion } from "../../judging/settings";
import { denormalise } from "../../scale";
import { plainName } from "../../text";
import { callsOf } from "./calls";

interface Guess {
  score: number;
  reason: string;
}

/** The offline judge's rule of thumb for a criterion of the steps. Undefined for any other. */
export function guessFromSteps(row: RowContent, { name, scale }: Criterion): Guess | undefined {
  const calls = callsOf(row.steps);
  if (calls.length === 0) return undefined;
  function share(count: number, what: string): Guess {
    return {
      score: Math.min(scale.max, denormalise(count / calls.length, scale)),
      reason: `Offline heuristic: ${count} of ${calls.length} calls ${what}.`,
    };
  }
  if (plainName(name) === "efficiency") {
    const distinct = new Set(calls.map(({ tool, argumentsKey }) => `${tool} ${argumentsKey}`));
    return share(distinct.size, "are distinct");
  }
  if (plainName(name) !== "toolchoice") return undefined;
  return share(calls.filter(({ failed }) => !failed).length, "drew no error");
}
