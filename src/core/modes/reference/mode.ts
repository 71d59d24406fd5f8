import { referencesOf, type RowContent } from "../../datasets/row";
import type { CriteriaReply } from "../../judging/criteria-reply";
import type { FindingSection, FindingsReader } from "../../judging/findings";
import { answerBlock, backgroundBlocks } from "../../judging/messages";
import { defineMode, type Judging, type Sample } from "../../judging/mode";
import { answerField, ONE_ANSWER_FIELDS } from "../../judging/request-fields";
import { nearest, weightedScore } from "../../judging/scoring";
import type { CommonSettings } from "../../judging/settings";
import { judgeSingleAnswer } from "../../judging/single-answer";
import type { Verdict } from "../../runs/verdict";

/** A list is null when the judge gave none, or the row has no reference. Empty means none found. */
interface ReferenceFindings {
  mode: "reference";
  /** What the reference has and the answer lacks. */
  missing: string[] | null;
  /** What the answer says and the reference does not bear out. */
  unsupported: string[] | null;
}

function describeGaps({ missing, unsupported }: ReferenceFindings): string | undefined {
  const parts = [
    missing?.length && `Missing: ${missing.join("; ")}`,
    unsupported?.length && `Unsupported: ${unsupported.join("; ")}`,
  ];
  return parts.filter(Boolean).join("\n") || undefined;
}

function bullets(title: string, items: string[] | null): FindingSection {
  return { title, lines: (items ?? []).map((item) => ({ text: `- ${item}` })) };
}

const referenceFindings: FindingsReader<ReferenceFindings> = {
  report: ({ missing, unsupported }) => ({
    sections: [bullets("Missing information", missing), bullets("Unsupported claims", unsupported)],
  }),
  searchTexts: ({ missing, unsupported }) => [missing ?? [], unsupported ?? []].flat(),
};

const GAPS =
  "Any CONTEXT is what the answer's author " +
  'had to work from. Before you score, list under "missing" each piece of information that the ' +
  "REFERENCE gives and the ANSWER lacks (of several, take the one that it comes closest to), " +
  'and under "unsupported" each claim of the ANSWER that no REFERENCE, CONTEXT or INPUT bears ' +
  "out. Write one short phrase for each. Leave a list empty when there is nothing to put in it, " +
  "and both when there is no REFERENCE.";

const TASK = {
  task:
    "Score the ANSWER that was given to the INPUT. A REFERENCE is an answer known to be right: " +
    "compare substance, not wording. Where there are several, agreeing with any one is enough; " +
    `where there is none, rely on your own knowledge. ${GAPS}`,
  legend: `What you judge is the ANSWER that was given to the INPUT. Each REFERENCE is an answer known to be right. ${GAPS}`,
};

const LISTS = ["missing", "unsupported"] as const;
type List = (typeof LISTS)[number];
type Reply = CriteriaReply<"score", List>;

function prepare(settings: CommonSettings): Judging<Reply> {
  const scoring = judgeSingleAnswer(settings, {
    task: TASK,
    lists: LISTS,
    blocks: (row) => [...backgroundBlocks(row, true), answerBlock(row)],
  });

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
    const comparable = hasReference(row) ? samples : [];
    const findings: ReferenceFindings = {
      mode: "reference",
      missing: typicalList("missing", comparable, scored.score),
      unsupported: typicalList("unsupported", comparable, scored.score),
    };
    const notes = hasReference(row)
      ? []
      : ["This row has no reference, and was judged without one."];
    const feedback = scored.feedback || describeGaps(findings);
    return { ...scored, feedback, notes: [...scored.notes, ...notes], findings };
  }

  return { ...scoring, verdict };
}

function hasReference(row: RowContent): boolean {
  return referencesOf(row).length > 0;
}

export const reference = defineMode({
  name: "reference",
  promptVersion: 2,
  verdictKind: "score",
  rows: {
    priority: 10,
    suits: hasReference,
    requires: ["input", "output"],
    warning: (row) =>
      hasReference(row) ? undefined : 'This row has no "reference", and is judged without one.',
    requestFields: {
      ...ONE_ANSWER_FIELDS,
      reference: answerField.describe("A good answer, or a list of them."),
    },
  },
  criteria: { kind: "grades", defaults: ["correctness", "completeness"] },
  prepare,
  findings: referenceFindings,
});
