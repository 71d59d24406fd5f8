// Splits the rows, shares out the budget and connects the models. It calls nothing.
import { dirname } from "node:path";
import type { Row } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { allowanceFor, type Sizes, type UnitCosts } from "../../core/improve/allowance";
import { editGuard } from "../../core/improve/refusals";
import type { ImproveShortfall, Part } from "../../core/improve/report";
import type { SearchSetup } from "../../core/improve/search";
import {
  filledIn,
  inputsNeeded,
  keysOf,
  oneOfEachFirst,
  quoteFinder,
  type Split,
  type SplitRow,
  splitRows,
} from "../../core/improve/split";
import { promptBody } from "../../core/improve/prompt-body";
import { MODES } from "../../core/modes/modes";
import { formatCount, plural } from "../../core/runs/wording";
import { variablesOf } from "../../core/targets/variables";
import { describeTarget } from "../../core/targets/variant";
import type { Models } from "../../engine/session";
import { readerBeside } from "../images/image-reader";
import { connectModels, connectWriter } from "../models/connect-models";
import { type RunPlan, withJuryWeights } from "../plan/plan";
import { plannedEntries, readPlanned } from "../plan/planned-rows";
import { rowsToWeighBy } from "../run/weigh-jury";
import { rootAround } from "../workspace/paths";
import { choosePrompt, type ChosenPrompt } from "./choose-prompt";
import type { ImprovePlan, ImproveRequest } from "./request";
import { type Measured, unitCosts } from "./unit-costs";

/** More rows of one input would cost much and prove little. */
const MOST_OF_ONE_INPUT = 8;
const MEASURED_ROWS = 40;

export interface ConnectedImprovement extends Pick<ChosenPrompt, "variantWith"> {
  plan: Omit<ImprovePlan, "warnings">;
  models: Models;
  /** Every row that may be judged, by id. */
  rows: ReadonlyMap<string, Row>;
  search: SearchSetup;
  /** The ids of the test rows, by input. */
  test: string[][];
  sizes: Sizes;
  costs: UnitCosts;
  /** For the estimate: what of those goes to paid models. */
  paid: Measured["paid"];
  notices: string[];
}

export async function connectImprovement(request: ImproveRequest): Promise<ConnectedImprovement> {
  const { connection, workspace, seed = 0 } = request;
  const chosen = await choosePrompt(request);
  const { prompt, variantWith } = chosen;
  const { path, text, template } = prompt;
  const run = withJuryWeights(chosen.run, chosen.run.settings.juryWeights);
  const { settings } = run;
  const { body } = promptBody(path, text);
  const writer = await connectWriter(request, connection);
  const models = { ...(await connectModels(run, connection)), writer };

  const usable = await usableRows(chosen, body);
  const split = splitRows(usable, seed);
  const focus = new Set(request.focus?.rows);
  const train = oneOfEachFirst(split.train).sort(
    (one, other) => Number(focus.has(other.id)) - Number(focus.has(one.id)),
  );
  const validation = oneOfEachFirst(split.validation);
  const testable = split.test.map((group) => group.slice(0, MOST_OF_ONE_INPUT));

  const sample = await read(run, oneOfEachFirst([...testable, train]).slice(0, MEASURED_ROWS));
  const { all: costs, paid } = await unitCosts({ plan: run, models }, [...sample.values()], body);
  const available = {
    train: train.length,
    validation: validation.length,
    test: testable.flat().length,
  };
  const { sizes, budget, shortfall } = allowanceFor(available, costs, run.calls.budget);
  const kept = new Set(oneOfEachFirst(testable).slice(0, sizes.test));
  const test = testable
    .map((group) => group.filter((row) => kept.has(row)))
    .filter((group) => group.length > 0);
  const used = { train: train.slice(0, sizes.train), val: validation.slice(0, sizes.validation) };
  const rows = await read(run, [...used.train, ...used.val, ...kept]);

  const { root = rootAround(dirname(path)) } = request.place ?? {};
  const guard = editGuard(prompt, {
    rows: used.train.flatMap(({ id }) => rows.get(id) ?? []).map(variablesOf),
    allowed: [...(run.classes ?? []), ...settings.criteria.map(({ description }) => description)],
    readImage: readerBeside({ path, root }, "prompt"),
  });
  const inFileOrder = (some: SplitRow[]): string[] => {
    const ids = new Set(idsOf(some));
    return idsOf(usable).filter((id) => ids.has(id));
  };
  const parts: Record<Part, string[]> = {
    train: inFileOrder(train),
    validation: inFileOrder(validation),
    test: inFileOrder([...kept]),
  };
  const tooFew = tooFewRows(split, usable.length);
  const notices = [
    ...run.notices,
    ...(tooFew ? [] : splitNotices(run, usable, split, kept.size, focus)),
    ...((await rowsToWeighBy(chosen.run, workspace)).length > 0 ? [EQUAL_VOTES] : []),
  ];
  return {
    plan: {
      run,
      original: { path, text },
      testInputs: test.flatMap(([first]) => first?.group ?? []),
      searchedInputs: [...new Set([...used.train, ...used.val].map(({ group }) => group))],
      target: run.subject ? describeTarget(run.subject.target) : "",
      judge: settings.judge.model,
      writer: writer.name,
      seed,
      rows: parts,
      budget,
      settings: { mode: settings.mode, scale: settings.scale },
      shortfall: tooFew ?? shortfall,
    },
    models,
    variantWith,
    rows,
    search: {
      text,
      guard,
      settings,
      seed,
      train: idsOf(used.train),
      validation: idsOf(used.val),
      // Its name and definition were written from test rows too, so the writer gets neither.
      focus,
      caseOf(record) {
        const row = rows.get(record.id);
        // With `showPrompt`, the judge's input is the whole prompt.
        const { input = record.content.input } = record.content.chat ? {} : (row?.content ?? {});
        return {
          record: { ...record, content: { ...record.content, input } },
          variables: row ? filledIn(row, template) : [],
        };
      },
    },
    test: test.map(idsOf),
    sizes,
    costs,
    paid,
    notices,
  };
}

const EQUAL_VOTES = "The jury's members have equal votes here. A run weighs them by your labels.";

function idsOf(rows: SplitRow[]): string[] {
  return rows.map(({ id }) => id);
}

/** Without those that no prompt could be scored on. */
async function usableRows({ run, prompt }: ChosenPrompt, body: string): Promise<SplitRow[]> {
  const {
    mode,
    examples = [],
    guidelines = [],
    instructions = "",
    judgePrompt = "",
  } = run.settings;
  // The writer reads the prompt, and the judge's reasons may repeat what the judge was told.
  const told = [...examples.map(({ input }) => input), ...guidelines, instructions, judgePrompt];
  const isQuoted = quoteFinder([body, ...told]);
  const rows: (SplitRow & { ofAll: string })[] = [];
  for await (const entry of plannedEntries(run)) {
    if (entry.kind === "broken" || entry.unrunnable) continue;
    const content = MODES[mode].rows.asChat?.(entry) ?? entry.content;
    const variables = filledIn(entry, prompt.template);
    const { ofInput, ofAll } = keysOf(content, variables);
    const { id, hash } = entry;
    rows.push({ id, hash, group: ofInput, ofAll, isQuoted: isQuoted(content, variables) });
  }
  // An input that all rows share is an instruction, and their other variables are what they ask.
  if (rows.some(({ group }) => group !== rows[0]?.group)) return rows;
  return rows.map(({ id, hash, ofAll }) => ({ id, hash, group: ofAll }));
}

async function read(run: RunPlan, wanted: SplitRow[]): Promise<Map<string, Row>> {
  const ids = new Set(idsOf(wanted));
  const places = run.rows.filter(({ id }) => ids.has(id));
  const entries = await readPlanned(run, places);
  if (entries.length < ids.size)
    throw new UserError(`${run.source.name} changed while it was read. Try again.`);
  return new Map(entries.flatMap((entry) => (entry.kind === "row" ? [[entry.id, entry]] : [])));
}

function tooFewRows(split: Split<SplitRow>, rows: number): ImproveShortfall | null {
  const needed = inputsNeeded(split);
  if (needed === 0) return null;
  const inputs = Object.values(split).flat().length;
  const isQuoted = split.train.flat().some((row) => row.isQuoted);
  const message = [
    `There are too few rows to find an edit and then prove it on rows that it never saw: ${formatCount(inputs)} of ${formatCount(inputs + needed)}.`,
    ...(inputs < rows ? ["Rows that share an input count as one."] : []),
    ...(isQuoted ? ["Rows that the prompt or the judge quotes can prove nothing."] : []),
    `Add at least ${plural(needed, "more row")}.`,
  ].join(" ");
  return { reason: "too-few-rows", rows: inputs, needed, message };
}

function splitNotices(
  run: RunPlan,
  usable: SplitRow[],
  split: Split<SplitRow>,
  tested: number,
  focus: ReadonlySet<string>,
): string[] {
  const unusable = run.rows.length - usable.length;
  const heldOut = split.test.flat().length;
  const hasFocus = split.train.flat().some(({ id }) => focus.has(id));
  return [
    unusable > 0 && `It leaves out ${plural(unusable, "row")} that cannot be read or run.`,
    tested < heldOut &&
      `To bound the cost, ${formatCount(tested)} of the ${plural(heldOut, "test row")} are used, chosen at random.`,
    focus.size > 0 &&
      !hasFocus &&
      "No row with that failure is a training row, so the writer is shown other failures. Add more rows like them, or use another seed.",
  ].filter((notice) => typeof notice === "string");
}
