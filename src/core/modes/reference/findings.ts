import type { FindingSection, FindingsReader } from "../../judging/findings";

/** A list is null when the judge gave none, or the row has no reference. Empty means none found. */
export interface ReferenceFindings {
  mode: "reference";
  /** What the reference has and the answer lacks. */
  missing: string[] | null;
  /** What the answer says and the reference does not bear out. */
  unsupported: string[] | null;
}

export function describeGaps({ missing, unsupported }: ReferenceFindings): string | undefined {
  const parts = [
    missing?.length && `Missing: ${missing.join("; ")}`,
    unsupported?.length && `Unsupported: ${unsupported.join("; ")}`,
  ];
  return parts.filter(Boolean).join("\n") || undefined;
}

function bullets(title: string, items: string[] | null): FindingSection {
  return { title, lines: (items ?? []).map((item) => ({ text: `- ${item}` })) };
}

export const referenceFindings: FindingsReader<ReferenceFindings> = {
  report: ({ missing, unsupported }) => ({
    sections: [bullets("Missing information", missing), bullets("Unsupported claims", unsupported)],
  }),
  searchTexts: ({ missing, unsupported }) => [missing ?? [], unsupported ?? []].flat(),
};
