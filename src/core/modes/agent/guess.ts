import type { RowContent } from "../../datasets/row";
import { type Guess, guessFromAnswer } from "../../judging/heuristic";
import type { Criterion } from "../../judging/settings";
import { denormalise } from "../../scale";
import { plainName } from "../../text";
import { callsOf } from "./calls";

/** The offline judge's rule of thumb. Its replies are stored, with the score before the reason. */
export function guessFromTrace(row: RowContent, criterion: Criterion): Guess {
  const { score, reason } = guessFromSteps(row, criterion) ?? guessFromAnswer(row, criterion);
  return { score, reason };
}

/** Undefined unless the criterion is about the steps. */
function guessFromSteps(row: RowContent, { name, scale }: Criterion): Guess | undefined {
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
