import { MODES } from "../modes/modes";
import type { Winner } from "../runs/verdict";
import { normalise, reaches } from "../scale";
import type { JudgingSettings } from "../suite/settings";
import type { RowContent } from "./row";

/** A person's verdict on a row. A grade keeps its normalised `score`. */
export type Label = { winner: Winner } | { pass: boolean; score?: number };

/** A label of this row's input shaped the judge, so the row's verdict is no test of that judge. */
export interface TaughtMark {
  /** Chance alone picked the row to be labelled. */
  random: boolean;
  /** From the judge as taught without this label. Empty where the judge has no say in the row. */
  crossFitted?: { verdict?: Winner | "pass" | "fail"; score?: number };
}

export interface LabelReader {
  read(label: string): Label | undefined;
  /** Why some labels are left unread. */
  notice?: string;
  /** Where the judge has been taught, tells the rows whose labels shaped it. */
  taught?: (content: RowContent) => TaughtMark | undefined;
}

const WINNERS = new Map<string, Winner>([
  ["a", "a"],
  ["b", "b"],
  ["tie", "tie"],
  ["model_a", "a"],
  ["model_b", "b"],
  ["tie (bothbad)", "tie"],
  ["1", "a"],
  ["2", "b"],
  ["0", "tie"],
]);
const PASSES = new Set(["pass", "true", "yes"]);
const FAILS = new Set(["fail", "false", "no"]);

function tidy(label: string): string {
  const text = label.normalize("NFKC").trim().toLowerCase();
  // A comma before three digits may part thousands, so it is not taken for a decimal one.
  return /^-?\d+(\.\d+|,\d{1,2})?$/.test(text) ? String(Number(text.replace(",", "."))) : text;
}

/** A number's meaning depends on the whole column, so this takes all its distinct values. */
export function labelReader(column: Iterable<string>, settings: JudgingSettings): LabelReader {
  const values = [...column].map(tidy).filter((value) => value !== "");
  const numbers = values.filter((value) => Number.isFinite(Number(value)));
  const binary = numbers.every((value) => value === "0" || value === "1");
  const ofWinners = MODES[settings.mode].verdictKind === "winner";

  if (ofWinners && binary && numbers.length > 0 && numbers.length === values.length) {
    return {
      read: () => undefined,
      notice:
        "The labels are ambiguous and were not used: with only 0 and 1, 1 could mean A or B. " +
        "Write a, b or tie.",
    };
  }

  function read(label: string): Label | undefined {
    return ofWinners ? readWinner(tidy(label)) : readPass(tidy(label), binary, settings);
  }
  const unread = values.find((value) => read(value) === undefined);
  if (unread === undefined) return { read };
  const ofAnswer = settings.scale.binary ? "pass or fail" : "pass, fail or a number on the scale";
  const allowed = ofWinners ? "a, b or tie" : ofAnswer;
  return {
    read,
    notice: `Labels such as "${unread.slice(0, 40)}" were not used. Write ${allowed}.`,
  };
}

function readWinner(value: string): Label | undefined {
  const winner = WINNERS.get(value);
  return winner && { winner };
}

function readPass(value: string, binary: boolean, settings: JudgingSettings): Label | undefined {
  if (PASSES.has(value) || (binary && value === "1")) return { pass: true };
  if (FAILS.has(value) || (binary && value === "0")) return { pass: false };
  if (settings.scale.binary) return /^[01]$/.test(value) ? { pass: value === "1" } : undefined;
  const score = value === "" ? NaN : normalise(Number(value), settings.scale);
  return score >= 0 && score <= 1 ? { pass: reaches(score, settings.passMark), score } : undefined;
}
