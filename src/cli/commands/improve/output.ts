import { relative } from "node:path";
import type { ImprovePlan } from "../../../app";
import { masked } from "../../../core/checks/check-name";
import { DEFAULT_ROWS } from "../../../core/generate/report";
import type { ImprovementReport } from "../../../core/improve/report";
import { excerpt, shellWord } from "../../../core/text";
import { type ImprovementView, improvementView } from "../../../core/view-models/improvement";
import { forbiddenIn, SHORT } from "../../../core/view-models/row-excerpt";
import { listed, paragraphs, ROWS_SHOWN } from "../../output/listing";
import { plain, styled } from "../../output/terminal";
import { lineDiff } from "../../output/text-diff";

export function describeImprovement(
  report: ImprovementReport,
  plan: ImprovePlan,
  written: boolean,
): string {
  const { original, prompt, dataset, target } = report;
  const view = improvementView(report);
  const name = relative(".", original.path);
  return paragraphs([
    [styled("bold", plain(`${name} · ${dataset} · ${target}`))],
    [styled("bold", plain(view.headline)), ...view.details.map(plain)],
    view.warnings.map((warning) => styled("yellow", `⚠ ${plain(warning)}`)),
    view.reasons.map((reason) => `• ${plain(reason)}`),
    prompt === null ? [] : lineDiff(original.text, prompt),
    movedRows(view, plan),
    view.changes.map((change) => `${change.name}: ${change.text}`),
    [...(written ? [] : [view.advice]), ...(view.spent ? [styled("dim", view.spent)] : [])],
  ]);
}

/** Those that fell come first, as they are what the author would regret. */
function movedRows({ moved }: ImprovementView, { run }: ImprovePlan): string[] {
  const detectors = forbiddenIn({ content: {} }, run.settings);
  const lines = moved
    .toSorted((one, other) => Math.sign(one.delta) - Math.sign(other.delta))
    .slice(0, ROWS_SHOWN)
    .map(({ delta, move, line, input, preview }) => {
      const mark = delta > 0 ? styled("green", `▲ ${move}`) : styled("red", `▼ ${move}`);
      const text = excerpt(masked(input || preview, detectors), SHORT.input);
      return `${mark}  line ${line}  ${plain(text)}`;
    });
  return listed("Test rows that moved", lines, moved.length - ROWS_SHOWN);
}

/** What to type next, where nothing was written. */
export function nextSteps(
  report: ImprovementReport,
  { run, original, writer, shortfall }: ImprovePlan,
  flags: { write?: boolean; json?: boolean; baseUrl?: string },
): string[] {
  const { next, headline, advice } = improvementView(report);
  const steps: string[] = [];
  if (flags.json && shortfall) steps.push(advice);
  if (flags.json && report.state !== "complete") steps.push(headline, advice);
  if (next === "accept") steps.push("Nothing was written. To accept the edit, add --write.");
  else if (flags.write) steps.push("Nothing was written, as no edit was shown to be better.");

  if (next === "budget") {
    const { measure = "calls" } = shortfall?.reason === "budget-too-small" ? shortfall : {};
    steps.push(`To set the budget, use --budget ${measure}=N.`);
  }
  const { path = "" } = run.source;
  if (next === "generate") {
    const words = [
      ...[relative(".", original.path), "--out", relative(".", path), "--add"],
      ...(shortfall?.reason === "too-few-rows"
        ? ["--rows", String(Math.max(shortfall.needed, DEFAULT_ROWS - shortfall.rows))]
        : []),
      ...["--writer", writer],
      ...(flags.baseUrl === undefined ? [] : ["--base-url", flags.baseUrl]),
    ];
    steps.push(`To add rows: judgelens generate ${words.map(shellWord).join(" ")}`);
  }
  return steps;
}
