// What a class is, and when two spellings are the same one.

/** What one output was expected to be and was, as each is written. */
export interface Prediction {
  expected: string;
  /** Empty where the output names nothing. */
  actual: string;
}

/** A row's predictions. It has several only with `repeats`. */
export interface RowClasses {
  expected: string;
  actual: string[];
}

/** Rows by their classes, under the run's names for those. A null `actual` is no known class. */
export interface ClassFilter {
  expected?: string;
  actual?: string | null;
}

const WRAPPED = /^(?:"(.*)"|'(.*)'|`(.*)`|\*(.*)\*|“(.*)”|‘(.*)’|(.*)[.。])$/u;
const HAS_WORD = /[\p{L}\p{N}]/u;

/** Equal for spellings that differ in case, quotes, emphasis or a full stop, and for 1 and 1.0. */
export function classKey(name: string): string {
  let key = name.normalize("NFC").trim().toLowerCase();
  // A class such as "***" is all punctuation, and keeps it.
  for (let match; HAS_WORD.test(key) && (match = WRAPPED.exec(key));) {
    key = match.slice(1).join("").trim();
  }
  return key.replace(/^(-?\d+)\.0+$/, "$1");
}

export function isRight({ expected, actual }: Prediction): boolean {
  return expected === actual || classKey(expected) === classKey(actual);
}

/** 1 or 0, unless the row has several outputs. */
export function shareRight({ expected, actual }: RowClasses): number {
  return actual.filter((one) => isRight({ expected, actual: one })).length / actual.length;
}

/** The known classes, each under the first spelling that was seen. */
export class ClassNames {
  private readonly byKey = new Map<string, string>();
  private readonly bySpelling = new Map<string, string>();

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.add(name);
  }

  /** The dataset's classes, and any that a row has gained by a re-judge. */
  static of(known: readonly string[] = [], rows: readonly { classes?: RowClasses }[]): ClassNames {
    const names = new ClassNames(known);
    for (const { classes } of rows) if (classes) names.add(classes.expected);
    return names;
  }

  add(spelling: string): void {
    if (this.bySpelling.has(spelling)) return;
    const name = this.find(spelling) ?? spelling;
    this.byKey.set(classKey(spelling), name);
    this.bySpelling.set(spelling, name);
  }

  /** Null for no known class. */
  find(spelling: string): string | null {
    return this.bySpelling.get(spelling) ?? this.byKey.get(classKey(spelling)) ?? null;
  }

  /** In alphabetical order, with 2 before 10. */
  list(): string[] {
    return [...this.byKey.values()].sort(new Intl.Collator("en", { numeric: true }).compare);
  }

  /** A spelling that was added, with the other one that it is counted under. */
  firstMerged(): [spelling: string, name: string] | undefined {
    return [...this.bySpelling].find(([spelling, name]) => spelling !== name);
  }

  matches(classes: RowClasses | undefined, { expected, actual }: ClassFilter): boolean {
    return (
      classes !== undefined &&
      (expected === undefined || this.find(classes.expected) === expected) &&
      (actual === undefined || classes.actual.some((one) => this.find(one) === actual))
    );
  }
}
