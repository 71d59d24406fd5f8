import type { RowClasses } from "../classify/classes";
import { inputText, type RowContent } from "../datasets/row";
import { withImagesNamed } from "../images/image";
import { gamesIn } from "../modes/modes";
import { excerpt } from "../text";
import { traitsOf } from "../trust/bias/traits";
import { flakinessOf } from "./repeats";
import { type JudgedRow, makesOutput } from "./run";
import { targetFiguresOf, wasCutShort } from "./target-figures";
import { resultOf } from "./verdict";
import type { RowSummary } from "./view";

const PREVIEW_LENGTH = 120;

const sharedLists = new Map<string, readonly string[]>();

export function summariseRow(record: JudgedRow): RowSummary {
  const { id, hash, line, endLine, index, labelMatches, outcome, checks, metrics } = record;
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  const criteria = Object.entries(verdict?.criteria ?? {});
  return {
    id,
    hash,
    inputHash: record.inputHash,
    line,
    endLine,
    index,
    labelMatches,
    datasetLabel: record.datasetLabel,
    status: outcome.status,
    score: verdict?.score ?? null,
    pass: verdict?.pass ?? null,
    winner: verdict?.winner,
    criteria: Object.fromEntries(criteria.map(([name, { score }]) => [name, score])),
    spread: verdict?.samples.spread ?? null,
    orderAgreement: verdict?.orderAgreement,
    warnings: shared(verdict?.warnings.map(({ code }) => code) ?? []),
    traits: traitsOf(record),
    failedChecks: checks && [...new Set(checks.flatMap(({ name, pass }) => (pass ? [] : [name])))],
    metrics,
    place: verdict?.place,
    games: verdict && gamesIn(verdict)?.map(resultOf),
    judges: shared(verdict?.judges ?? []),
    tags: record.content.tags,
    preview: excerpt(questionOf(record.content), PREVIEW_LENGTH),
    message: whyUnscored(record),
    draws: verdict ? 1 : 0,
    flipped: false,
    ...(record.variablesHash !== undefined && { variablesHash: record.variablesHash }),
    ...(record.labelHash !== undefined && { labelHash: record.labelHash }),
    ...(verdict?.inapplicable && { inapplicable: Object.keys(verdict.inapplicable) }),
    ...(record.taught && { taught: record.taught }),
    ...targetFiguresOf(record),
    ...(verdict?.prediction && { classes: classesOf(verdict.prediction.expected, record) }),
    ...(record.repeats && { flaky: flakinessOf(record) }),
    ...(verdict?.votes && { votes: verdict.votes.map((vote) => vote.verdict ?? null) }),
    ...(isUnexamined(record) && { unexamined: true }),
  };
}

function classesOf(expected: string, record: JudgedRow): RowClasses {
  const actual = (record.repeats ?? [record]).flatMap(({ outcome }) =>
    outcome.status === "scored" ? (outcome.verdict.prediction?.actual ?? []) : [],
  );
  return { expected, actual };
}

/** One copy of a list for all the rows that have it, as a large run has few different ones. */
function shared<Name extends string>(names: Name[]): Name[] {
  const key = names.join("\n");
  if (!sharedLists.has(key)) sharedLists.set(key, Object.freeze([...names]));
  return sharedLists.get(key) as Name[];
}

/**
 * In a conversation, the last question tells rows apart, and the system message does not. A whole
 * chat goes by its scenario or its first question, as its last is often a thank-you.
 */
export function questionOf(content: RowContent): string {
  const { input, chat } = content;
  if (chat?.scenario !== undefined) return chat.scenario;
  const asked = Array.isArray(input) ? input.filter(({ role }) => role === "user") : [];
  const question = asked.at(chat ? 0 : -1);
  return question ? withImagesNamed(question) : inputText(content);
}

function whyUnscored({ outcome }: JudgedRow): string | undefined {
  if (outcome.status === "scored") return undefined;
  return outcome.status === "error" ? outcome.error.message : outcome.reason;
}

function isUnexamined({ outcome: { status }, exchanges, content }: JudgedRow): boolean {
  if (status === "error") return exchanges.every((exchange) => makesOutput(exchange));
  const lacksOutput = content.output === undefined && content.steps === undefined;
  const isCutShort = content.chat !== undefined && wasCutShort({ exchanges });
  return status === "skipped" && makesOutput(exchanges[0]) && (lacksOutput || isCutShort);
}
