// The rows of an HTML report, with all the text that its script shows and searches.

import { masked } from "../../checks/check-name";
import type { MovedRow, UnpairedRow } from "../../compare/comparison";
import { describeUnpaired, formatMove, VERDICT_MARKS } from "../../compare/wording";
import { inputText, referencesOf } from "../../datasets/row";
import { describeVote } from "../../jury/wording";
import { chatText, turnText } from "../../modes/conversation/turns";
import { statementsIn } from "../../modes/modes";
import { passesFilter } from "../../runs/query";
import type { RowDetail, RowSummary } from "../../runs/view";
import { formatCount, type Unit } from "../../runs/wording";
import type { JudgingSettings } from "../../suite/settings";
import { describeRowResult, explainRow } from "../../view-models/row";
import { forbiddenIn } from "../../view-models/row-excerpt";
import { describeUnscored, type VariantGridRow } from "../../view-models/variant-grid";
import { joined } from "../document";
import type { Filter, ListedAnswer, ListedRow, NamedText, Result } from "./page";

/** So that a few huge rows cannot make the file too large to open. */
const LONGEST_TEXT = 20_000;

const NOT_JUDGED: ListedAnswer = {
  result: { text: describeUnscored("skipped"), tone: "plain" },
  title: "",
  text: "",
  reason: "",
  details: [],
};

/** A row of one run. */
export function listedRow({ summary, records }: RowDetail, settings: JudgingSettings): ListedRow {
  const [record] = records;
  const { question, answer = "", answerTitle, rival, reason } = explainRow(record, settings);
  const shown = new Set(["", question, answer, reason]);
  const others = otherTexts(record).filter(
    ({ name, text }) => !shown.has(text) && !shown.has(`${name}: ${text}`),
  );
  const references = referencesOf(record.content).map((text) => ({ name: "Reference", text }));
  const outputs = Object.entries(record.content.outputs ?? {})
    .filter(([name]) => name !== answerTitle)
    .map(([name, text]) => ({ name, text }));
  const details = [...(rival ? [rival] : outputs), ...references, ...others];
  const result = resultOf(summary, settings);
  // Pipelines upload this file, so it masks what their logs mask.
  const detectors = forbiddenIn(record, settings);
  const safe = (text: string): string => bounded(masked(text, detectors));
  return {
    line: summary.line,
    input: safe(question || summary.preview) || summary.id,
    filters: filtersOf(summary),
    tags: summary.tags ?? [],
    answers: [
      {
        result,
        title: answerTitle,
        text: safe(answer),
        reason: safe(reason),
        details: details.map(({ name, text }) => ({ name: safe(name), text: safe(text) })),
      },
    ],
  };
}

/** A row of the new run, beside the same row of the base. */
export function comparedRow(
  row: ListedRow,
  earlier: ListedRow | undefined,
  { moved, unpaired, unit }: { moved?: MovedRow; unpaired?: UnpairedRow; unit: Unit },
): ListedRow {
  const both = { ...row, answers: [named("Base run", earlier), named("New run", row)] };
  if (unpaired) return uncompared(both, unpaired);
  const paired: ListedRow = { ...both, diff: true, reason: row.answers[0]?.reason };
  if (!moved) return { ...paired, results: [named("", row).result] };
  const rose = moved.delta > 0;
  const text = `${VERDICT_MARKS[rose ? "better" : "worse"]} ${formatMove(moved, unit)}`;
  return {
    ...paired,
    results: [{ text, tone: rose ? "good" : "bad" }],
    filters: [rose ? "Better" : "Worse", ...row.filters],
  };
}

/** A row that only the base has. */
export function lostRow(earlier: ListedRow | undefined, unpaired: UnpairedRow): ListedRow {
  const { line, preview } = unpaired;
  const answers = [named("Base run", earlier), named("New run", undefined)];
  const row = { input: preview, tags: [], ...earlier, line, filters: [], answers };
  return uncompared(row, unpaired);
}

function uncompared(row: ListedRow, unpaired: UnpairedRow): ListedRow {
  return {
    ...row,
    results: [{ text: "Not compared", tone: "warn" }],
    reason: describeUnpaired(unpaired),
    filters: ["Not compared", ...row.filters],
  };
}

/** `messages` are what a gate's stages say of the row. */
export function gatedRow(row: ListedRow, messages: string[] = []): ListedRow {
  if (messages.length === 0) return row;
  const reason = row.answers[0]?.reason ?? "";
  const isSaid = messages.some((message) => message.includes(reason));
  return {
    ...row,
    reason: joined([...messages, !isSaid && reason]),
    filters: ["Named by the gate", ...row.filters],
  };
}

/** `rows` and `names` have an item for each variant. */
export function variantsRow(
  { line, preview, disagrees }: VariantGridRow,
  rows: (ListedRow | undefined)[],
  names: string[],
): ListedRow {
  const present = rows.filter((row) => row !== undefined);
  const answers = names.map((name, column) => named(name, rows[column]));
  const worst = answers.find(({ result }) => result.tone === "bad" || result.tone === "warn");
  const passedByAll = rows.every((row) => row?.filters.includes("Passed"));
  const filters = [...new Set(present.flatMap((row) => row.filters))].filter(
    (filter) => filter !== "Passed" || passedByAll,
  );
  return {
    line,
    input: present[0]?.input ?? preview,
    reason: worst?.reason ? `${worst.name}: ${worst.reason}` : "",
    filters: disagrees ? ["Variants disagree", ...filters] : filters,
    tags: present[0]?.tags ?? [],
    answers,
  };
}

function named(name: string, row: ListedRow | undefined): ListedAnswer {
  return { ...(row?.answers[0] ?? NOT_JUDGED), name };
}

function resultOf(row: RowSummary, { scale }: JudgingSettings): Result {
  const { status, pass } = row;
  if (status !== "scored") {
    return { text: describeUnscored(status), tone: status === "error" ? "warn" : "plain" };
  }
  const text = `${pass ? "✓" : "✗"} ${describeRowResult(row, scale)}`;
  return { text, tone: pass ? "good" : "bad" };
}

function filtersOf(row: RowSummary): Filter[] {
  const passes: [Filter, boolean][] = [
    ["Failed", passesFilter(row, "failed")],
    ["Errors", passesFilter(row, "errors")],
    ["Passed", row.pass === true],
    ["Failed a check", passesFilter(row, "checks")],
    ["Warned", passesFilter(row, "warned")],
    ["Flaky", passesFilter(row, "flaky")],
    ["Jury split", passesFilter(row, "split")],
  ];
  return passes.flatMap(([filter, passed]) => (passed ? filter : []));
}

/** The rest of what the judge said, and of what it was shown. */
function otherTexts({ content, outcome, checks = [] }: RowDetail["records"][0]): NamedText[] {
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  const statements = verdict && statementsIn(verdict);
  const { steps, contexts = [], chat } = content;
  const texts = [
    ...checks.flatMap(({ name, pass, reason }) => (pass ? [] : [[name, reason]])),
    ...(statements?.map(({ text, met, reason }) => [`${met ? "✓" : "✗"} ${text}`, reason]) ??
      Object.entries(verdict?.criteria ?? {}).map(([name, { reason }]) => [name, reason])),
    ...(verdict?.votes ?? []).map((vote) => [`${vote.judge}: ${describeVote(vote)}`, vote.reason]),
    ...Object.entries(verdict?.inapplicable ?? {}).map(([id, why]) => [
      `Not applicable: ${id}`,
      why,
    ]),
    ...(verdict?.warnings ?? []).map(({ message }) => ["Warning", message]),
    ["Steps", steps && !chat ? turnText({ steps }) : ""],
    ...contexts.map((text, index) => [`Context ${index + 1}`, text]),
    ["Messages", chat ? chatText(content) : inputText(content)],
  ];
  return texts.map(([name = "", text = ""]) => ({ name, text }));
}

function bounded(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  const start = text.slice(0, LONGEST_TEXT).replace(/[\ud800-\udbff]$/, "");
  return `${start}… [${formatCount(text.length - start.length)} more characters are in the JSONL export]`;
}
