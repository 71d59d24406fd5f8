import { describeJudge, OFFLINE } from "../../core/models/model";
import type { RunHeader } from "../../core/runs/run";
import { formatCount, OFFLINE_NOTICE } from "../../core/runs/wording";
import type { JudgingSettings } from "../../core/suite/settings";
import { plain, styled } from "./terminal";

export const ROWS_SHOWN = 5;

/** A titled list that says how many lines were `left` out, and what gives the `whole`. */
export function listed(title: string, lines: string[], left: number, whole = "--json"): string[] {
  if (lines.length === 0) return [];
  const more =
    left > 0 ? [styled("dim", `and ${formatCount(left)} more; ${whole} lists every one`)] : [];
  return [styled("bold", title), ...lines, ...more];
}

/** The lines under a row's own. A text that the row lacks is left out. */
export function rowTexts(texts: Partial<Record<string, string>>): string[] {
  return Object.entries(texts).flatMap(([label, text]) =>
    text ? `    ${styled("dim", label.padEnd(6))}  ${plain(text)}` : [],
  );
}

/** Lines of a table, with its columns padded. */
export function aligned(rows: string[][]): string[] {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  return rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}

/** Sections with a blank line between them. Empty ones are left out. */
export function paragraphs(sections: string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

export function runTitle({ dataset, settings }: RunHeader): string {
  return styled(
    "bold",
    plain(
      `${dataset} · ${settings.classify ? "classifier" : settings.mode} · ${describeJudge(settings.judge)}`,
    ),
  );
}

export function offlineLines({ judge }: JudgingSettings): string[] {
  return judge.model === OFFLINE ? [styled("yellow", OFFLINE_NOTICE)] : [];
}
