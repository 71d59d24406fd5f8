import { referencesOf, type RowContent } from "../../datasets/row";
import type { CriteriaReply } from "../../judging/criteria-reply";
import type { Judging, Mode, Sample } from "../../judging/mode";
import { nearest, weightedScore } from "../../judging/scoring";
import { judgeSingleAnswer } from "../../judging/single-answer";
import type { Verdict } from "../../runs/verdict";
import type { JudgingSettings } from "../../suite/settings";
import type { ReferenceFindings } from "./findings";

const TASK =
  "Score the ANSWER that was given to the INPUT. A REFERENCE is an answer known to be right: " +
  "compare substance, not wording. Where there are several, agreeing with any one is enough; " +
  "where there is none, rely on your own knowledge. Any CONTEXT is what the answer's author " +
  'had to work from. Before you score, list under "missing" each piece of information that the ' +
  "REFERENCE gives and the ANSWER lacks (of several, take the one that it comes closest to), " +
  'and under "unsupported" each claim of the ANSWER that no REFERENCE, CONTEXT or INPUT bears ' +
  "out. Write one short phrase for each. Leave a list empty when there is nothing to put in it, " +
  "and both when there is no REFERENCE.";

const LISTS = ["missing", "unsupported"] as const;
type List = (typeof LISTS)[number];
type Reply = CriteriaReply<"score", List>;

function prepare(settings: JudgingSettings): Judging<Reply> {
  const scoring = judgeSingleAnswer(settings, { task: TASK, withReferences: true, lists: LISTS });

  /** Samples word the same gap differently, so a list comes whole from the most typical one. */
  function typicalList(list: List, samples: Sample<Reply>[], score: number): string[] | null {
    const given = samples
      .flatMap(({ replies }) => replies)
      .flatMap((reply) => {
        const items = reply[list];
        return items ? [{ items, score: weightedScore(reply, "score", settings.criteria) }] : [];
      });
    if (given.length === 0) return null;
    const items = nearest(given, score).items.map((item) => item.trim());
    return [...new Set(items)].filter((item) => item !== "");
  }

  function verdict(row: RowContent, samples: Sample<Reply>[]): Verdict {
    const scored = scoring.verdict(row, samples);
    const comparable = referencesOf(row).length > 0 ? samples : [];
    const findings: ReferenceFindings = {
      mode: "reference",
      missing: typicalList("missing", comparable, scored.score),
      unsupported: typicalList("unsupported", comparable, scored.score),
    };
    return { ...scored, feedback: scored.feedback || describeGaps(findings), findings };
  }

  return { ...scoring, verdict };
}

function describeGaps({ missing, unsupported }: ReferenceFindings): string | undefined {
  const parts = [
    missing?.length && `Missing: ${missing.join("; ")}`,
    unsupported?.length && `Unsupported: ${unsupported.join("; ")}`,
  ];
  return parts.filter(Boolean).join("\n") || undefined;
}

export const reference: Mode = {
  name: "reference",
  promptVersion: 2,
  defaultCriteria: ["correctness", "completeness"],
  requires: ["input", "output"],
  suits: (row) => referencesOf(row).length > 0,
  prepare,
};
