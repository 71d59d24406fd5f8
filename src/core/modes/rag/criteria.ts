import { referencesOf, type RowContent } from "../../datasets/row";
import type { RevisedPreset } from "../../judging/anchors";
import type { Criterion } from "../../judging/settings";
import { plainName } from "../../text";

export const RAG_PRESETS = {
  faithfulness: "Do the contexts support each claim that the answer makes?",
  "answer relevance":
    "Does the answer address what was asked, directly and in full? Whether it is true does not " +
    "count here. An answer that evades, declines or strays scores low.",
  "context precision":
    "Do the contexts that help to answer the input rank above those that do not?",
  "context recall": "Do the contexts cover each statement of the reference?",
};

export const REVISED_PRESETS: Record<string, RevisedPreset> = {
  "answer relevance": {
    description:
      "Does the answer address what was asked, directly and as fully as the contexts allow? " +
      "Whether it is true does not count here.",
    anchors: [
      "It strays or evades, or declines although the contexts hold the answer.",
      "It misses a main part of the question that the contexts cover.",
      "It addresses the question, with a small gap or digression.",
      "It addresses all of the question. Or it says plainly that it does not know, where the contexts do not hold the answer.",
    ],
  },
};

const MEASURES = ["faithfulness", "context precision", "context recall"] as const;

/** A criterion that is computed from the judge's yes-or-no verdicts. All others are graded. */
export type Measure = (typeof MEASURES)[number];

export function measureOf(name: string): Measure | undefined {
  return MEASURES.find((measure) => plainName(measure) === plainName(name));
}

export function isAboutRetrieval({ name }: Criterion): boolean {
  const measure = measureOf(name);
  return measure === "context precision" || measure === "context recall";
}

/** What the judge is asked about one row. */
export interface RagTask {
  /** The suite's measures that the row has the material for, each with its description. */
  measures: Partial<Record<Measure, string>>;
  graded: Criterion[];
  contexts: number;
  references: number;
}

export function taskFor(row: RowContent, criteria: Criterion[]): RagTask {
  const contexts = row.contexts?.length ?? 0;
  const references = referencesOf(row).length;
  const hasMaterial: Record<Measure, boolean> = {
    faithfulness: Boolean(row.output?.trim()),
    "context precision": contexts > 0,
    "context recall": references > 0,
  };
  const task: RagTask = { measures: {}, graded: [], contexts, references };
  for (const criterion of criteria) {
    const measure = measureOf(criterion.name);
    if (measure === undefined) task.graded.push(criterion);
    else if (hasMaterial[measure]) task.measures[measure] = criterion.description;
  }
  return task;
}
