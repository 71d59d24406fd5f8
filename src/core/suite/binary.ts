// What an author must be told about `scale: binary`.

import { UserError } from "../errors";
import { comparesAnswers, type Mode } from "../judging/mode";
import { hasBinary, isRequired } from "../judging/settings";
import { MODES } from "../modes/modes";
import type { Suite } from "./schema";
import type { JudgingSettings } from "./settings";

/** Why the mode cannot take a binary scale, in words that read on from the key. */
export function binaryObjection(mode: Mode): string | undefined {
  if (!comparesAnswers(mode)) return undefined;
  return (
    `cannot be binary in ${mode.name} mode, which needs grades to tell two passing answers apart. ` +
    "Use a scale such as { min: 1, max: 5 }, or judge each answer in a row of its own."
  );
}

/** For a mode that was inferred or given by a flag, which the suite's own check cannot know. */
export function requireUsableScale(settings: JudgingSettings): void {
  const objection = hasBinary(settings) && binaryObjection(MODES[settings.mode]);
  if (objection) throw new UserError(`The scale ${objection}`);
}

/** Keys that have no effect, because failing a required criterion always fails the row. */
export function binaryNotices({ criteria }: JudgingSettings, { passMark }: Suite): string[] {
  const required = criteria.filter(isRequired);
  const unused = required.flatMap(({ name, weight }) =>
    weight === 1 ? [] : `The weight of ${name}`,
  );
  if (passMark !== undefined && required.length > 0 && required.length === criteria.length) {
    unused.push("passMark");
  }
  return unused.map(
    (key) =>
      `${key} has no effect, because a row must pass every binary criterion. ` +
      "To count one by its weight instead, give it required: false.",
  );
}
