import type { CheckResult } from "../../core/checks/check";
import type { RowContent } from "../../core/datasets/row";
import { candidateOf } from "../../core/judging/mode";
import type { Checked } from "./checker";
import type { RowContext } from "./context";
import { observeCustom } from "./custom-parts";

/** The mode's own checks, then the suite's, then the row's. */
export async function checkRow(row: RowContent, context: RowContext): Promise<Checked> {
  const { settings, judging, checker } = context;
  const results: CheckResult[] = [...(judging.checks?.(row) ?? [])];
  const checks = [...(settings.checks ?? []), ...(row.checks ?? [])];
  if (checks.length === 0) return { results };
  const answers = judging.checkedAnswers?.(row) ?? [{ text: candidateOf(row, judging) ?? "" }];
  for (const { name, text } of answers) {
    const checked = await checker.run(checks, text, (test, answer) =>
      observeCustom(test, answer, row, context),
    );
    if ("error" in checked) return checked;
    results.push(...checked.results.map((result) => ({ ...result, output: name })));
  }
  return { results };
}
