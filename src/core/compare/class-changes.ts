import { ClassNames, shareRight } from "../classify/classes";
import { classification } from "../classify/figures";
import type { Change, ClassificationChange, Move } from "./comparison";
import type { ScorePair } from "./decide";
import type { RowPair } from "./pair-rows";

/** `known` are the classes of the new run's dataset. */
export function classChanges(
  all: RowPair[],
  known: string[] | undefined,
  changeOf: (scores: ScorePair[]) => Change,
): ClassificationChange | undefined {
  const pairs = all.flatMap(({ base, next }) =>
    base.classes && next.classes
      ? {
          base,
          next,
          expected: next.classes.expected,
          before: shareRight(base.classes),
          after: shareRight(next.classes),
        }
      : [],
  );
  const names = ClassNames.of(
    known,
    pairs.map(({ next }) => next),
  );
  const old = classification(
    pairs.map(({ base }) => base),
    names.list(),
  );
  const now = classification(
    pairs.map(({ next }) => next),
    names.list(),
  );
  if (!old || !now) return undefined;

  const byClass = new Map<string | null, ScorePair[]>(names.list().map((name) => [name, []]));
  for (const pair of pairs) byClass.get(names.find(pair.expected))?.push(pair);
  const size = (name: string): number =>
    Math.abs((now.classes[name]?.f1 ?? 0) - (old.classes[name]?.f1 ?? 0));
  const classes = names.list().map((name) => {
    const rows = byClass.get(name) ?? [];
    const [before = null, after = null] = [old, now].map((run) => run.classes[name]?.precision);
    return {
      name,
      recall: rows.length > 0 ? changeOf(rows) : null,
      precision: before === null || after === null ? null : moveOf(before, after),
      rows: rows.length,
    };
  });
  return {
    accuracy: changeOf(pairs),
    macroF1: moveOf(old.macroF1, now.macroF1),
    classes: classes
      .filter(({ recall, precision }) => hasMoved(recall) || hasMoved(precision))
      .sort((one, other) => size(other.name) - size(one.name)),
  };
}

function moveOf(before: number, after: number): Move {
  return { before, after, delta: after - before };
}

export function hasMoved(move: Move | null): boolean {
  return move !== null && Math.abs(move.delta) > 1e-9;
}
