import { stringify } from "yaml";
import type { FieldMap } from "../datasets/mapping";
import type { ModelSpec } from "../models/model";
import { LATEST_PROMPTS } from "../suite/prompt-version";
import { SUITE_VERSION } from "../suite/schema";
import { modelEntry } from "../suite/template";
import type { Draft } from "./report";

export interface SuiteHead {
  /** Both paths are from the suite's folder. */
  dataset: string;
  prompt: string;
  /** Absent where the prompt names its own model. */
  target?: ModelSpec;
  judge: ModelSpec;
  /** Absent where it is the judge. */
  writer?: ModelSpec;
  fields: FieldMap;
}

export function suiteText(head: SuiteHead, { purpose, rules }: Draft): string {
  const rubric = rules
    .filter(({ check }) => !check)
    .map(({ id, text, always }) => ({ id, text, ...(always && { allowNotApplicable: false }) }));
  const checks = rules.flatMap(({ id, check }) => (check ? { name: id, ...check } : []));
  const parts = [
    {
      version: SUITE_VERSION,
      promptVersion: LATEST_PROMPTS,
      dataset: head.dataset,
      prompt: head.prompt,
      target: modelEntry(head.target),
      judge: modelEntry(head.judge),
      writer: modelEntry(head.writer),
      fields: Object.keys(head.fields).length > 0 ? head.fields : undefined,
    },
    ...(purpose ? [{ purpose }] : []),
    ...(rubric.length > 0 ? [{ mode: "rubric", rubric }] : []),
    ...(checks.length > 0 ? [{ checks }] : []),
  ];
  return parts.map((part) => stringify(part, { lineWidth: 0 })).join("\n");
}
