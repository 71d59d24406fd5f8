import { wordsOf } from "../text";

/** Of two rows' runs of three letters, the share that they must have in common. */
const SAME = 0.75;
const RUN = 3;
/** Keeps a long document from making each comparison slow. */
const LONGEST = 4000;

/** The rows seen so far. It goes by letters and not by words, so it works in any script. */
export class NearDuplicates {
  private readonly seen: Set<string>[][] = [];

  /** `texts` has one text for each variable. */
  add(texts: string[]): void {
    this.seen.push(texts.map(runsOf));
  }

  /** Each variable must be alike, as rows may well ask different things of one long document. */
  has(texts: string[]): boolean {
    const runs = texts.map(runsOf);
    return this.seen.some((other) => runs.every((one, at) => isAlike(one, other[at] ?? new Set())));
  }
}

function runsOf(text: string): Set<string> {
  const plain = text.slice(0, LONGEST).normalize("NFKC");
  const letters = [...(wordsOf(plain).join("") || plain.trim())];
  const starts = Math.max(1, letters.length - RUN + 1);
  return new Set(Array.from({ length: starts }, (_, at) => letters.slice(at, at + RUN).join("")));
}

function isAlike(one: Set<string>, other: Set<string>): boolean {
  if (Math.min(one.size, other.size) < SAME * Math.max(one.size, other.size)) return false;
  let shared = 0;
  for (const run of one) if (other.has(run)) shared++;
  return shared >= SAME * (one.size + other.size - shared);
}
