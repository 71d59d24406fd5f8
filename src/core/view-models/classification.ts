// A classifier's figures as plain data. The terminal, Markdown and the panel only lay them out.
import { ClassNames } from "../classify/classes";
import type { Classification, Confusion } from "../classify/figures";
import { formatCount, formatPercent, plural } from "../runs/wording";
import type { Interval } from "../stats/interval";
import { type Figure, figureIn, figureOf, withRange } from "./figure";

export interface ClassModel {
  name: string;
  /** Each is absent where it is not defined. */
  precision?: Figure;
  recall?: Figure;
  f1?: Figure;
  support: number;
}

export interface ClassificationModel {
  accuracy: Figure;
  macroF1: Figure;
  /** The classes that the scored rows expect or name, in alphabetical order. */
  names: string[];
  /** The same classes, the lowest F1 first. */
  classes: ClassModel[];
  /** The cells that have rows. */
  cells: Confusion[];
  /** Those of them that are misses, the most common first. */
  confusions: Confusion[];
  /** As in "3 rows got no known class." */
  unknown?: string;
}

export function classificationModel(figures: Classification): ClassificationModel {
  const { accuracy, accuracyInterval, macroF1, macroF1Interval, confusion, unknown } = figures;
  const share = (value: number | null, interval: Interval | null = null): Figure | undefined =>
    figureOf(value, interval, "share");
  const classes = Object.entries(figures.classes)
    .filter(([, { f1 }]) => f1 !== null)
    .map(([name, one]) => ({
      name,
      precision: share(one.precision, one.precisionInterval),
      recall: share(one.recall, one.recallInterval),
      f1: share(one.f1),
      support: one.support,
    }));
  const hint = confusion.every(({ actual }) => actual === null)
    ? " An output must be the class alone, or JSON that holds it at classify.path."
    : "";
  return {
    accuracy: figureIn(accuracy, accuracyInterval, formatPercent),
    macroF1: figureIn(macroF1, macroF1Interval, formatPercent),
    names: new ClassNames(classes.map(({ name }) => name)).list(),
    classes: classes.sort(
      (one, other) => (one.f1?.value ?? 0) - (other.f1?.value ?? 0) || other.support - one.support,
    ),
    cells: confusion,
    confusions: confusion.filter(({ expected, actual }) => expected !== actual),
    unknown: unknown > 0 ? `${plural(unknown, "row")} got no known class.${hint}` : undefined,
  };
}

export const CLASS_COLUMNS = ["Class", "Precision (95%)", "Recall (95%)", "F1", "Rows"];

/** A class's line in a table of text, under `CLASS_COLUMNS`. */
export function classCells({ name, precision, recall, f1, support }: ClassModel): string[] {
  const figures = [precision, recall, f1].map((figure) => (figure ? withRange(figure) : "–"));
  return [name, ...figures, formatCount(support)];
}
