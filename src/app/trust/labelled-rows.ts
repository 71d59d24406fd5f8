// The labels that count now, each with the output that it was given for. Nothing here calls a model.
import { basename } from "node:path";
import type { CheckResult } from "../../core/checks/check";
import type { Label } from "../../core/datasets/labels";
import { familyOf, inputsDiffer, type Matchable, matchRows } from "../../core/datasets/match-rows";
import type { Row, RowContent } from "../../core/datasets/row";
import { MODES } from "../../core/modes/modes";
import { isSameLine } from "../../core/runs/line";
import { sortRows } from "../../core/runs/query";
import { plural } from "../../core/runs/wording";
import { type LabelBook, outputHash } from "../../core/trust/calibration/label-lines";
import { matchLabels } from "../../core/trust/calibration/match-labels";
import type { RowLabel } from "../../core/trust/calibration/report";
import { labelledRow } from "../../core/trust/calibration/row-labels";
import { labelsPathFor, readLabels } from "../../store/labels-file";
import { entriesOf } from "../datasets/inspect-dataset";
import { recentRuns } from "../history/stored-runs";
import type { Plans, RunPlan } from "../plan/plan";
import { lineOfPlan } from "../run/header";
import type { RunView } from "../run/run-view";
import type { Workspace } from "../workspace/workspace";
import { formerHashOf } from "./output-hashes";

/** A row as it was labelled. `value` is the label as people wrote it. */
export interface LabelledOutput extends Omit<RowLabel, "stale"> {
  label: Label;
  /** As the judge is shown it. */
  content: RowContent;
  /** The `outputHash` of the content. */
  output: string;
  /** Where the dataset holds the output, its row. */
  row?: Row;
  /** Where a target made the output, the results of its checks in that run. */
  checks?: CheckResult[];
}

export interface LabelledRows {
  /** In file order. */
  rows: LabelledOutput[];
  /** Which labels are left out, and why. */
  notices: string[];
}

type Candidate = Pick<LabelledOutput, "id" | "line" | "content" | "row" | "checks"> & {
  /** The id under which its labels were written, which moved lines may since have changed. */
  labelId: string;
  inputHash: string | undefined;
  datasetLabel?: Label;
};

/**
 * The plan's labelled rows. A dataset that holds its outputs needs no run. A target's outputs are
 * read from the latest runs of the plan's line of history. Labels that taught the judge are left out.
 */
export async function labelledRows(
  plan: RunPlan,
  workspace: Workspace,
  { countsStale = true } = {},
): Promise<LabelledRows & { taught: number }> {
  const path = plan.source.path && labelsPathFor(plan.source.path);
  const book: LabelBook = path ? readLabels(path) : { rows: new Map(), unreadable: [] };
  const families = new Set([...book.rows.keys()].map(familyOf));
  const groups = plan.subject
    ? await generatedOutputs(plan, workspace, families)
    : [await ownOutputs(plan, families)];

  const planned = new Set(plan.rows.map(({ id }) => id));
  const found = new Map<string, LabelledOutput>();
  const stale = new Set<string>();
  for (const candidates of groups) {
    const places = candidates.map((candidate) => placeOf(candidate, book));
    const lines = matchLabels(book, places, !plan.subject || !plan.selection);
    for (const { labelId, inputHash, datasetLabel, ...candidate } of candidates) {
      const { id, line, content } = candidate;
      if (found.has(id) || !planned.has(id)) continue;
      const { own, stale: earlier } = lines.get(labelId) ?? {};
      const given = [own ?? [], earlier ?? []].flat();
      const { label, shown } = labelledRow({ id, line, datasetLabel }, plan, given, own?.output);
      if (label && shown) {
        const { value, source, note } = shown;
        found.set(id, { ...candidate, label, value, source, note, output: outputHash(content) });
      } else if (shown) stale.add(id);
    }
  }

  const staleCount = [...stale].filter((id) => !found.has(id)).length;
  const all = [...found.values()].sort((one, other) => one.line - other.line);
  const rows = all.filter(({ content }) => !plan.labels.taught?.(content));
  const notices = [
    rows.length < all.length &&
      `Not counted: ${plural(all.length - rows.length, "label")} that taught the judge.`,
    countsStale &&
      staleCount > 0 &&
      `Not counted: ${plural(staleCount, "stale label")}, given for an output that has since changed.`,
    path &&
      book.unreadable.length > 0 &&
      `Cannot read ${plural(book.unreadable.length, "line")} of ${basename(path)}, from line ${book.unreadable[0]} on.`,
  ].filter((notice): notice is string => typeof notice === "string" && notice !== "");
  return { rows, notices, taught: all.length - rows.length };
}

/** The variant with the most labels that count, or failing that the most that taught the judge. */
export async function mostLabelled(plans: Plans, workspace: Workspace): Promise<RunPlan> {
  let best = { plan: plans[0], count: 0, taught: 0 };
  for (const plan of plans) {
    const { rows, taught } = await labelledRows(plan, workspace);
    if ((rows.length - best.count || taught - best.taught) > 0)
      best = { plan, count: rows.length, taught };
  }
  return best.plan;
}

function placeOf({ labelId: id, inputHash, content }: Candidate, book: LabelBook): Matchable {
  const former = formerHashOf(content);
  const isFormer = former !== undefined && book.rows.get(id)?.has(former);
  return { id, inputHash, hash: isFormer ? former : outputHash(content) };
}

/** Of the whole dataset, so that a subset cannot move a label to another row. */
async function ownOutputs(plan: RunPlan, families: Set<string>): Promise<Candidate[]> {
  const { rows } = MODES[plan.settings.mode];
  const candidates: Candidate[] = [];
  for await (const row of entriesOf(plan.source)) {
    if (row.kind === "broken") continue;
    const { id, line, inputHash, content: own } = row;
    const datasetLabel = own.label === undefined ? undefined : plan.labels.read(own.label);
    if (!datasetLabel && !families.has(familyOf(id))) continue;
    const content = rows.asChat?.(row) ?? own;
    candidates.push({ id, labelId: id, line, inputHash, content, row, datasetLabel });
  }
  return candidates;
}

/** For each run, newest first. */
async function generatedOutputs(
  plan: RunPlan,
  workspace: Workspace,
  families: Set<string>,
): Promise<Candidate[][]> {
  if (families.size === 0) return [];
  const line = lineOfPlan(plan, workspace);
  const groups: Candidate[][] = [];
  for (const view of await recentRuns(workspace, line.dataset)) {
    if (isSameLine(view.header, line)) groups.push(await outputsIn(view, plan, families));
  }
  return groups;
}

async function outputsIn(
  view: RunView,
  plan: RunPlan,
  families: Set<string>,
): Promise<Candidate[]> {
  const judged = sortRows(view.rows(), "line");
  const placesNow = new Map(Array.from(matchRows(judged, plan.rows), ([now, old]) => [old, now]));
  const candidates: Candidate[] = [];
  for (const old of judged.filter(({ id }) => families.has(familyOf(id)))) {
    const record = (await view.detail(old.id))?.records[0];
    if (!record || old.unexamined) continue;
    const now = placesNow.get(old);
    // A row that is gone or edited still claims its own label, which then counts for nothing.
    const { id, line } = now && !inputsDiffer(now, old) ? now : { id: "", line: old.line };
    const { content, checks = [] } = record;
    candidates.push({ id, line, labelId: old.id, inputHash: old.inputHash, content, checks });
  }
  return candidates;
}
