import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { rowUnitOf } from "../../core/compare/wording";
import type { GateReport } from "../../core/gate/report";
import { shownStatus } from "../../core/gate/wording";
import { MODES } from "../../core/modes/modes";
import type { Block } from "../../core/reports/document";
import { toHtml } from "../../core/reports/html/html";
import {
  comparedRow,
  gatedRow,
  listedRow,
  lostRow,
  variantsRow,
} from "../../core/reports/html/listed-rows";
import type { ListedRow, Page } from "../../core/reports/html/page";
import {
  comparisonCharts,
  gateCharts,
  promptDiffs,
  runCharts,
  TONES,
  variantsCharts,
} from "../../core/reports/html/page-parts";
import { variantsDocument } from "../../core/reports/variants-document";
import { sortRows } from "../../core/runs/query";
import { inTimeSlices } from "../../engine/time-slices";
import { compareRuns } from "../history/compare-runs";
import { compareVariants } from "../history/compare-variants";
import { earlierRow } from "../history/earlier-row";
import type { RunView } from "../run/run-view";
import { documentOf } from "./run-report";

/** The file, in pieces. Its script and its style are built beside this code. */
export async function htmlOf(page: Page): Promise<string[]> {
  const read = (name: string): Promise<string> => readFile(join(__dirname, name), "utf8");
  return [...toHtml(page, { script: await read("report.js"), style: await read("report.css") })];
}

/** Of a run, or with `base`, of its change against that one. */
export async function pageOfRun(view: RunView, base?: RunView): Promise<Page> {
  const document = await documentOf(view, base);
  if (base) return { document, ...(await changeParts(base, view)) };
  return { document, charts: runCharts(view.overview()), diffs: [], rows: await listedRows(view) };
}

/** The runs of two or more variants, in the suite's order. */
export async function pageOfVariants([first, ...others]: [RunView, ...RunView[]]): Promise<Page> {
  const views = [first, ...others];
  const { model, grid } = compareVariants(views);
  const names = model.variants.map(({ name }) => name);
  const columns: Map<string, ListedRow>[] = [];
  for (const view of views) columns.push(await readRows(view));
  const rows = grid.map((row) => {
    const cells = row.cells.map(({ id }, at) => (id === undefined ? id : columns[at]?.get(id)));
    return variantsRow(row, cells, names);
  });
  const diffs = others.flatMap(({ header }) => promptDiffs(first.header, header));
  return {
    document: variantsDocument(model, [first.overview(), ...others.map((view) => view.overview())]),
    tone: model.winner === null ? "plain" : "good",
    charts: variantsCharts(model),
    // Each prompt may have run on several targets.
    diffs: [...new Map(diffs.map((diff) => [JSON.stringify(diff), diff])).values()],
    rows,
  };
}

export interface GatesShown {
  passed: boolean;
  /** Those that were decided. Each has a `name` where there are several. */
  gates: { report: GateReport; view: RunView; name?: string }[];
}

/** The rows that a gate names come first, in its order, and then the worst. */
export async function pageOfGates(document: Block[], { passed, gates }: GatesShown): Promise<Page> {
  const worstFirst = gates.toSorted((one, other) => +one.report.passed - +other.report.passed);
  const lists: ListedRow[][] = [];
  for (const { report, view, name } of worstFirst) {
    const rows = await listedRows(view, messagesOf(report));
    lists.push(rows.map((row) => ({ ...row, suite: name })));
  }
  const isInDoubt = gates.some(({ report }) => shownStatus(report) === "inconclusive");
  const passing = isInDoubt ? TONES.inconclusive : TONES.passed;
  return {
    document,
    tone: passed ? passing : TONES.failed,
    charts: worstFirst.flatMap(({ report, name }) => gateCharts(report, name)),
    diffs: [],
    rows: lists.flat(),
  };
}

/** By the row's id, with those of the stages that failed first. */
function messagesOf({ stages }: GateReport): Map<string, string[]> {
  const messages = new Map<string, string[]>();
  const failed = stages.filter(({ status }) => status === "failed");
  for (const { id, message } of [...new Set([...failed, ...stages])].flatMap(({ rows }) => rows)) {
    messages.set(id, [...new Set([...(messages.get(id) ?? []), message])]);
  }
  return messages;
}

async function listedRows(
  view: RunView,
  messages = new Map<string, string[]>(),
): Promise<ListedRow[]> {
  const rows = await readRows(view);
  return idsOf(view, [...messages.keys()]).flatMap((id) => {
    const row = rows.get(id);
    return row ? gatedRow(row, messages.get(id)) : [];
  });
}

function idsOf(view: RunView, first: string[]): string[] {
  const worst = sortRows(view.rows(), "worst").map(({ id }) => id);
  return [...new Set([...first, ...worst])];
}

/** By id. They are read in file order, as a compressed journal is slow to read in any other. */
async function readRows(view: RunView): Promise<Map<string, ListedRow>> {
  const rows = new Map<string, ListedRow>();
  for await (const { id } of inTimeSlices(sortRows(view.rows(), "line"))) {
    const detail = await view.detail(id);
    if (detail) rows.set(id, listedRow(detail, view.header.settings));
  }
  return rows;
}

/** The rows that moved come first, then those that could not be compared. */
async function changeParts(base: RunView, view: RunView): Promise<Omit<Page, "document">> {
  const comparison = compareRuns(base, view);
  const { mode, scale } = view.header.settings;
  const unit = rowUnitOf(MODES[mode], scale);
  const moved = new Map(comparison.moved.map((row) => [row.id, row]));
  const unpaired = new Map(comparison.unpaired.map((row) => [row.id, row]));
  const rows: ListedRow[] = [];
  const [before, after] = [await readRows(base), await readRows(view)];
  for (const id of idsOf(view, [...moved.keys(), ...unpaired.keys()])) {
    const row = after.get(id);
    const earlierId = row ? earlierRow(base, view, id)?.id : id;
    const earlier = earlierId === undefined ? undefined : before.get(earlierId);
    const change = { moved: moved.get(id), unpaired: unpaired.get(id), unit };
    if (row) rows.push(comparedRow(row, earlier, change));
    else if (change.unpaired) rows.push(lostRow(earlier, change.unpaired));
  }
  return {
    tone: TONES[comparison.verdict],
    charts: comparisonCharts(comparison),
    diffs: promptDiffs(base.header, view.header),
    rows,
  };
}
