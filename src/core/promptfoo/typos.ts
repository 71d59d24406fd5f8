// promptfoo ignores a key that it does not know, so a test with a misspelled one passes untested.

import { distance } from "fastest-levenshtein";
import type { Entry } from "./config";

/** Stops at an unknown key that is near a known one. `counts` can excuse a key. */
export function refuseTypos(
  entry: Entry,
  known: readonly string[],
  counts: (key: string, meant: string) => boolean = () => true,
): void {
  for (const key of entry.keys.filter((one) => !known.includes(one))) {
    const meant = known.find((name) => isNear(key, name));
    if (meant !== undefined && counts(key, meant))
      throw entry.at(key).error(`"${key}" is not a key here. Did you mean "${meant}"?`);
  }
}

export function isNear(written: string, known: string): boolean {
  const [one, other] = [plain(written), plain(known)];
  const isSwap = [...one].sort().join("") === [...other].sort().join("");
  return distance(one, other) <= (isSwap || other.length > 6 ? 2 : 1);
}

function plain(key: string): string {
  return key
    .toLowerCase()
    .replace(/[-_\s]/g, "")
    .replace(/^assertions?$/, "assert")
    .replace(/^variables$/, "vars");
}
