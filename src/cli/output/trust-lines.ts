import { formatCount } from "../../core/runs/wording";
import type {
  Confusion,
  JudgeAgreement,
  LabelAgreement,
} from "../../core/trust/calibration/report";
import { CLASS_TITLES, figureLines } from "../../core/trust/calibration/wording";
import { styled } from "./terminal";

export function figureTable(agreement: LabelAgreement | JudgeAgreement): string[] {
  const lines = figureLines(agreement);
  const titleWidth = Math.max(...lines.map(({ title }) => title.length));
  const textWidth = Math.max(...lines.map(({ text }) => text.length));
  return lines.map(
    ({ title, text, meaning }) =>
      `${title.padEnd(titleWidth)}  ${text.padEnd(textWidth)}  ${styled("dim", meaning)}`,
  );
}

/** `down` and `across` name whose verdicts the rows and the columns hold. */
export function confusionTable(
  { classes, cells }: Confusion,
  down: string,
  across: string,
): string[] {
  const titles = (whose: string): string[] =>
    classes.map((name) => `${whose}: ${CLASS_TITLES[name]}`);
  const [heads, sides] = [titles(across), titles(down)];
  const width = Math.max(...sides.map((side) => side.length));
  const rows = cells.map((row, i) => [
    (sides[i] ?? "").padEnd(width),
    ...row.map((ids, j) => formatCount(ids.length).padStart(heads[j]?.length ?? 0)),
  ]);
  return [["".padEnd(width), ...heads], ...rows].map((row) => row.join("  "));
}
