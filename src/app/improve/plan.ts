// Splits the rows, shares out the budget and connects the models. It calls nothing.
import { dirname } from "node:path";
import type { Row } from "../../core/datasets/row";
import { allowanceFor, type Sizes, type UnitCosts } from "../../core/improve/allowance";
import { editGuard } from "../../core/improve/refusals";
import type { Part } from "../../core/improve/report";
import type { SearchSetup } from "../../core/improve/search";
import { filledIn, oneOfEachFirst, type SplitRow, splitRows } from "../../core/improve/split";
import { promptBody } from "../../core/improve/prompt-body";
import { variablesOf } from "../../core/targets/variables";
import { describeTarget } from "../../core/targets/variant";
import type { Models } from "../../engine/session";
import { readerBeside } from "../images/image-reader";
import { connectModels, connectWriter } from "../models/connect-models";
import { withJuryWeights } from "../plan/plan";
import { rowsToWeighBy } from "../run/weigh-jury";
import { rootAround } from "../workspace/paths";
import { choosePrompt, type ChosenPrompt } from "./choose-prompt";
import type { ImprovePlan, ImproveRequest } from "./request";
import { idsOf, readRows, splitNotices, takesGenerated, tooFewRows, usableRows } from "./rows";
import { type Measured, unitCosts } from "./unit-costs";

/** More rows of one input would cost much and prove little. */
const MOST_OF_ONE_INPUT = 8;
const MEASURED_ROWS = 40;

const EQUAL_VOTES = "The jury's members have equal votes here. A run weighs them by your labels.";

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

  const sample = await readRows(run, oneOfEachFirst([...testable, train]).slice(0, MEASURED_ROWS));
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
  const rows = await readRows(run, [...used.train, ...used.val, ...kept]);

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
      settings: { mode: settings.mode, scale: settings.scale, classify: settings.classify },
      takesGenerated: takesGenerated(run, path),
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
