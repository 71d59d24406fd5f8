// One report, one JUnit file and one set of annotations for several gates.

import type { GateReport } from "../gate/report";
import { type Entry, entryHeadline, entryName, type GatesReport } from "../gate/several";
import { shownStatus, STATUS_TITLES } from "../gate/wording";
import { type Annotation, annotationsOf, workflowCommands } from "./annotations";
import { answer, type Block, table, title } from "./document";
import type { GateForms } from "./gate-document";
import { gateCases, junitOf, type TestSuite } from "./junit";

/** What a gate that was decided adds. */
export interface GateDetail {
  document: Block[];
  /** The dataset's path in the repository. */
  dataset: string;
}

/** `details` has an item for each of the report's gates. */
export function gatesForms(
  { gates, passed, headline }: GatesReport,
  details: (GateDetail | undefined)[],
): GateForms {
  // A report that is too long loses its end, so what went wrong comes first.
  const worstFirst = gates
    .map((entry, index) => ({ entry, detail: details[index] }))
    .sort((one, other) => rankOf(one.entry) - rankOf(other.entry));

  const lines = worstFirst.map(({ entry }) => [
    entryName(entry),
    entry.report ? STATUS_TITLES[shownStatus(entry.report)] : "Not decided",
    entryHeadline(entry),
  ]);
  const document = [
    title("JudgeLens gate"),
    answer(headline),
    table(["Suite", "Result", "Why"], lines),
    ...worstFirst.map(({ detail }) => detail?.document ?? []),
  ].flat();

  const junit = junitOf(
    gates.map((entry): TestSuite => {
      const { report, suite } = entry;
      return {
        name: entryName(entry),
        file: report?.dataset ?? suite,
        cases: report
          ? gateCases(report)
          : [{ name: "Gate", problem: "error", message: entryHeadline(entry) }],
      };
    }),
  );

  const headlines: Annotation[] = [
    { level: passed ? "notice" : "error", title: "JudgeLens gate", message: headline },
  ];
  const onRows: Annotation[] = [];
  for (const { entry, detail } of worstFirst) {
    const [own, ...rows] =
      entry.report && detail ? annotationsOf(entry.report, detail.dataset) : [];
    const name = `JudgeLens: ${entryName(entry)}`;
    headlines.push({ level: own?.level ?? "error", title: name, message: entryHeadline(entry) });
    onRows.push(...rows.map((row) => ({ ...row, title: name })));
  }
  return { document, junit, annotations: workflowCommands([...headlines, ...onRows]) };
}

function rankOf({ report }: Entry<GateReport>): number {
  if (!report?.passed) return 0;
  return shownStatus(report) === "inconclusive" ? 1 : 2;
}
