// How a run differs from what would be judged now.
import { formatCount, plural } from "./wording";

/** How a dataset's rows now differ from those that a run judged. */
export interface Drift {
  /** Their verdicts are stale, and still count. */
  edited: number;
  /** These have no verdict. A row whose input was rewritten is both added and removed. */
  added: number;
  /** Their verdicts no longer count. */
  removed: number;
  /** A row in error is gone and another has come, as when a broken line is repaired. */
  repaired: boolean;
}

/** What is no longer as a run had it. A script is named by its path. */
export type Outdated = "prompt" | "judge" | "image" | `script ${string}`;

/** "1 row edited, 2 added" */
export function describeDrift({ edited, added, removed }: Drift): string {
  const counts = Object.entries({ edited, added, removed }).filter(([, rows]) => rows > 0);
  return counts
    .map(
      ([what, rows], place) => `${place === 0 ? plural(rows, "row") : formatCount(rows)} ${what}`,
    )
    .join(", ");
}

const WHAT_CHANGED: Partial<Record<Outdated, string>> = {
  judge: "the suite or the judge",
  prompt: "the prompt or the target",
  image: "an image",
};

/** "the prompt or the target", "the script tone.mjs" */
export function describeOutdated(outdated: Outdated): string {
  return WHAT_CHANGED[outdated] ?? `the ${outdated}`;
}
