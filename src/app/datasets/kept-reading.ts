import type { DatasetEntry, DatasetSource } from "../../core/datasets/row";
import type { Survey } from "../../core/datasets/survey";
import { canonicalJson } from "../../core/json";
import type { SuiteHints } from "../../core/modes/modes";

/**
 * All that one reading of a dataset found. Whoever knows that the text is still the same can
 * hand it to a plan, so that judging one row does not wait for all the others to be read.
 */
export interface KeptReading {
  /** How the text was read. A plan that would read it in another way does so. */
  manner: string;
  entries: DatasetEntry[];
  survey: Survey;
  /** The reader's own. */
  notices: string[];
  fingerprint: string;
}

export function mannerOf({ name, fields = {} }: DatasetSource, suite: SuiteHints): string {
  return canonicalJson([name, fields, suite]);
}
