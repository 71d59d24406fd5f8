import type { Choice } from "../../jury/vote";
import { creditFor } from "../../jury/weights";
import { wilsonInterval } from "../../stats/agreement";
import { meanOrNull } from "../../stats/describe";
import { agreementChange } from "../calibration/agreement-change";
import type { Gap, LabelScore } from "./report";

export interface GivenLabel {
  label: Choice;
  /** Equal for rows that share an input, which count as one piece of evidence. */
  group: string;
}

/** A verdict for each label. Undefined where none was given. */
export type Votes = readonly (Choice | undefined)[];

export function scoreVotes(labels: readonly GivenLabel[], votes: Votes): LabelScore {
  const credits = labels.flatMap(({ label }, row) => creditFor(votes[row], label) ?? []);
  const scored = credits.length;
  const agreed = credits.filter((credit) => credit === 1).length;
  const hasSides = labels.some(({ label }) => label !== "pass" && label !== "fail");
  return {
    accuracy: scored > 0 ? agreed / scored : null,
    interval: scored > 0 ? wilsonInterval(agreed, scored) : null,
    agreed,
    scored,
    coverage: scored > 0 ? scored / labels.length : 0,
    accuracyTiesHalf: hasSides ? meanOrNull(credits) : null,
  };
}

export function gapBetween(labels: readonly GivenLabel[], best: Votes, other: Votes): Gap {
  const { verdict, delta, interval } = agreementChange(
    labels.map(({ label, group }, row) => ({
      before: best[row] && best[row] === label,
      after: other[row] && other[row] === label,
      group,
    })),
  );
  return { verdict, delta, interval };
}
