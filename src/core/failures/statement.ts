// Has the judge look for a failure mode from now on, beside all that it judges already.

import { UserError } from "../errors";
import { comparesAnswers, criteriaRules } from "../judging/mode";
import { MODES } from "../modes/modes";
import { parseSuite } from "../suite/parse-suite";
import { defaultCriteria } from "../suite/own-judge";
import { withEntry } from "../suite/set-field";
import type { JudgingSettings } from "../suite/settings";
import { wordsOf } from "../text";
import { isSameName, oneLine } from "./modes";

/**
 * The suite's text with the statement. A `rubric` would take the place of any criteria, so beside
 * those it becomes a binary criterion. `settings` are those of the suite's last run.
 */
export function withStatement(
  suiteText: string,
  settings: JudgingSettings,
  given: { name: string; statement: string },
): { text: string; key: "rubric" | "criteria" } {
  const statement = oneLine(given.statement);
  const { suite, problems } = parseSuite(suiteText);
  if (!suite) throw new UserError(`Fix the suite first: ${problems[0]?.message ?? ""}`);
  const mode = MODES[suite.mode ?? settings.mode];
  if (comparesAnswers(mode)) {
    throw new UserError(
      `A statement is about one answer, and ${mode.name} mode compares several. Add it to the suite's instructions.`,
    );
  }
  const judged = [
    ...(suite.rubric ?? []).map((one) => (typeof one === "string" ? one : one.text)),
    ...(suite.criteria ?? []).map((one) => (typeof one === "string" ? "" : one.description)),
  ];
  if (judged.some((text) => isSameName(text ?? "", statement)))
    throw new UserError("The suite has this statement already.");

  const rules = criteriaRules(mode, { rubric: suite.rubric ?? settings.rubric });
  if (rules.kind === "statements")
    return { text: withEntry(suiteText, "rubric", statement, suite.rubric), key: "rubric" };

  const present = suite.criteria ?? defaultCriteria(suite, mode);
  const taken = present.map((one) => (typeof one === "string" ? one : one.name));
  const stem = ["avoids", ...wordsOf(given.name)].join("-");
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  const criterion = { name, description: statement, scale: "binary" };
  return { text: withEntry(suiteText, "criteria", criterion, present), key: "criteria" };
}
