import { ClassNames } from "../classify/classes";
import { expectedClass } from "../classify/outcome";
import type { Code } from "../checks/code";
import { digest } from "../hash";
import { fits } from "../judging/fit";
import { judgesChats } from "../judging/mode";
import { holdsSeveralTurns } from "../modes/conversation/turns";
import {
  DEFAULT_MODE,
  type ListedMode,
  type ModeName,
  MODES,
  type SuiteHints,
} from "../modes/modes";
import { codeIn, singlesOf } from "../promptfoo/test";
import { splitThinking } from "../thinking";
import type { FieldName, Mapping } from "./mapping";
import { type BrokenRow, type DatasetEntry, expectsCalls, holdsAnswer, type RowPlace } from "./row";
import { unusedImageFields } from "./row-images";

export interface SurveyedRow extends RowPlace {
  tags?: string[];
  unreadable?: boolean;
  /** See `Row`. */
  doubt?: string;
}

export interface Survey {
  mode: ListedMode;
  suite: SuiteHints;
  /** Every record, readable or not. */
  rows: SurveyedRow[];
  /** How many of them the mode can judge. */
  judgeable: number;
  /** Whether any row holds an answer. Without one, the rows are inputs for a prompt. */
  hasOutputs: boolean;
  emptyOutputs: number;
  /** How many outputs start with a model's thinking. */
  withThinking: number;
  /** How many rows hold several turns. */
  chats: number;
  /** How many rows expect a call. */
  expectingCalls: number;
  /** How many rows have statements of their own. */
  withRubric: number;
  /** Whether any test of a promptfoo config has an assertion for the judge. */
  hasGradedTests: boolean;
  /** Whether any row has an input. Without one, the rows are a prompt's variables. */
  hasInputs: boolean;
  /** The distinct values of the `label` field. */
  labels: Set<string>;
  /** With `classify`, the right classes, and the first row whose cell holds something else. */
  classes: ClassNames;
  classProblem: { line: number; problem: string } | undefined;
  /** The functions that the rows hold, each once. */
  code: Code[];
  mapping: Mapping;
  /** The unused fields that hold an image, beside an input. */
  unseenImages: Set<string>;
  /** The first ambiguous row, if most are. */
  ambiguous: BrokenRow | undefined;
}

interface ModeTally {
  mode: ListedMode;
  suited: number;
  /** The rows that speak neither for the mode nor against it. */
  neutral: number;
  judgeable: number;
}

/** Learns what must be known before the first call, and keeps none of the rows' text. */
export async function surveyDataset(
  entries: AsyncIterable<DatasetEntry>,
  suite: SuiteHints,
): Promise<Survey> {
  const tallies = Object.values(MODES).map((mode) => ({
    mode,
    suited: 0,
    neutral: 0,
    judgeable: 0,
  }));
  const rows: SurveyedRow[] = [];
  const labels = new Set<string>();
  const classes = new ClassNames();
  let classProblem: Survey["classProblem"];
  const unseenImages = new Set<string>();
  const code = new Map<string, Code>();
  const mappings = new MappingTally();
  const found = {
    hasGradedTests: false,
    hasOutputs: false,
    hasInputs: false,
    emptyOutputs: 0,
    withRubric: 0,
  };
  const counts = { withThinking: 0, expectingCalls: 0, chats: 0 };
  const ambiguous = { first: undefined as BrokenRow | undefined, count: 0 };
  let readable = 0;

  for await (const entry of entries) {
    const { id, hash, line, endLine } = entry;
    if (entry.kind === "broken") {
      rows.push({ id, hash, line, endLine, unreadable: true });
      if (entry.ambiguity && ambiguous.count++ === 0) ambiguous.first = entry;
      continue;
    }
    const { content, inputHash, variablesHash, labelHash, doubt } = entry;
    rows.push({
      id,
      hash,
      inputHash,
      variablesHash,
      labelHash,
      line,
      endLine,
      tags: content.tags,
      ...(doubt && { doubt }),
    });
    readable++;
    mappings.add(entry.mapping);
    for (const name of unusedImageFields(entry)) unseenImages.add(name);
    found.hasOutputs ||= holdsAnswer(content);
    if (content.output === "") found.emptyOutputs++;
    if (splitThinking(content.output ?? "").thinking !== undefined) counts.withThinking++;
    if (expectsCalls(content)) counts.expectingCalls++;
    if (holdsSeveralTurns(content)) counts.chats++;
    if (content.test) for (const one of codeIn(content.test)) code.set(JSON.stringify(one), one);
    if (content.test)
      found.hasGradedTests ||= singlesOf(content.test).some(({ kind }) => kind === "graded");
    if (content.rubric) found.withRubric++;
    found.hasInputs ||= content.input !== undefined;
    if (content.label !== undefined) labels.add(content.label);
    const expected = suite.classify && expectedClass(content, suite.classify);
    if (typeof expected === "string") classes.add(expected);
    else if (expected) classProblem ??= { line, ...expected };
    for (const tally of tallies) {
      if (tally.mode.rows.suits(content, suite)) tally.suited++;
      else if (tally.mode.rows.neutral?.(content)) tally.neutral++;
      if (fits(content, tally.mode, suite)) tally.judgeable++;
    }
  }

  const chosen = chooseMode(tallies, readable, suite.mode);
  return {
    mode: chosen?.mode ?? DEFAULT_MODE,
    suite,
    rows,
    judgeable: chosen?.judgeable ?? 0,
    ...found,
    // A chat that ends on the user's turn still holds replies.
    hasOutputs:
      found.hasOutputs ||
      (chosen !== undefined && judgesChats(chosen.mode) && chosen.judgeable > 0),
    ...counts,
    labels,
    classes,
    classProblem,
    code: [...code.values()],
    mapping: mappings.total(),
    unseenImages,
    ambiguous: ambiguous.count > rows.length / 2 ? ambiguous.first : undefined,
  };
}

function chooseMode(
  tallies: ModeTally[],
  readable: number,
  named: ModeName | undefined,
): ModeTally | undefined {
  if (named) return tallies.find(({ mode }) => mode.name === named);
  const most = tallies.find(({ suited, neutral }) => suited > (readable - neutral) / 2);
  if (most?.judgeable !== 0) return most;
  return tallies.find(({ suited, judgeable }) => suited > 0 && judgeable > 0) ?? most;
}

/** Equal for datasets with the same rows, in whatever order and format they are saved. */
export function datasetFingerprint(rows: RowPlace[]): string {
  return digest(
    rows
      .map(({ id, hash }) => `${hash} ${id}`)
      .sort()
      .join("\n"),
  );
}

const MOST_NAMES = 40;

/** Gathers the mappings of a dataset's rows into one. */
class MappingTally {
  private readonly shapes = new Set<string>();
  private readonly sources = new Map<FieldName, Set<string>>();
  private readonly unused = new Set<string>();

  add({ shape, fields, unused }: Mapping): void {
    if (shape !== undefined) this.shapes.add(shape);
    for (const [field, source] of Object.entries(fields) as [FieldName, string][]) {
      const sources = this.sources.get(field) ?? new Set();
      this.sources.set(field, sources);
      if (sources.size < MOST_NAMES) sources.add(source);
    }
    for (const name of unused) if (this.unused.size < MOST_NAMES) this.unused.add(name);
  }

  total(): Mapping {
    const fields = [...this.sources].map(
      ([field, names]) => [field, [...names].join(" or ")] as const,
    );
    return {
      shape: this.shapes.size === 0 ? undefined : [...this.shapes].join(" and "),
      fields: Object.fromEntries(fields),
      unused: [...this.unused],
    };
  }
}
