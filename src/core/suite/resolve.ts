import { readCheck } from "../checks/read-check";
import { criteriaRules, judgesChats, type Mode } from "../judging/mode";
import type { Criterion } from "../judging/settings";
import { NO_JUDGE } from "../models/model";
import type { ListedMode, ModeSettings } from "../modes/modes";
import { BINARY_SCALE, normalise, readScale, type Scale } from "../scale";
import { tighter } from "../spending/amounts";
import { defaultCriteria, ownJudgeSettings, revisedPreset } from "./own-judge";
import { findPreset, PRESET_CRITERIA } from "./presets";
import { type JudgeLayers, resolveJudges, withAddress } from "./resolve-judges";
import type { Suite } from "./schema";
import type { CallSettings, JudgingSettings } from "./settings";

export const DEFAULT_SCALE: Scale = { min: 1, max: 10 };

/** Checks and metrics run from 0 to 1. */
export const SCALE_WITHOUT_JUDGE: Scale = { min: 0, max: 1 };

const ACCURACY_SCALE: Scale = { min: 0, max: 1, share: true };

/** 7 on the default scale. */
const DEFAULT_PASS_MARK = 2 / 3;

type CriterionEntry = NonNullable<Suite["criteria"]>[number];

export interface SuiteLayers extends JudgeLayers {
  /** The address of the one target, or of each compatible server among several. */
  targetBaseUrl?: string;
  /** The user's own settings. A suite may lower these budgets, and adds to these prices. */
  user?: Pick<Suite, "prices" | "budget" | "dailyBudget">;
}

export function mergedSuite(layers: SuiteLayers): Suite {
  const given = Object.entries(layers.overrides ?? {}).filter(([, value]) => value !== undefined);
  const merged: Suite = { ...layers.suite, ...Object.fromEntries(given) };
  // Each of them may have read a file that the other does not name.
  if (merged.loaded) merged.loaded = { ...layers.suite?.loaded, ...merged.loaded };
  return merged;
}

/** The scale of `passMark`, and of the criteria that name none. */
export function writtenScale({ scale, criteria }: Suite, unjudged: boolean): Scale {
  if (unjudged) return readScale(scale) ?? SCALE_WITHOUT_JUDGE;
  const isBinary = criteria?.every((one) => typeof one !== "string" && one.scale === "binary");
  return readScale(scale) ?? (isBinary ? BINARY_SCALE : DEFAULT_SCALE);
}

/** With `rowsHaveRubric`, a mode that takes either judges statements, unless the suite names criteria. */
export function resolveSettings(
  layers: SuiteLayers,
  mode: ListedMode,
  rowsHaveRubric = false,
): { settings: JudgingSettings; calls: CallSettings } {
  const suite = mergedSuite(layers);
  const models = resolveJudges(layers);
  const unjudged = models.judge.model === NO_JUDGE;
  const scale = writtenScale(suite, unjudged);
  const passMark = suite.passMark === undefined ? undefined : normalise(suite.passMark, scale);
  const onScale = passMark !== undefined && passMark >= 0 && passMark <= 1;
  const entries = suite.criteria ?? defaultCriteria(suite, mode);
  const defined = layers.suite?.criteria ?? [];
  const own: ModeSettings = mode.suite?.settings(suite) ?? {};
  if (mode.rubricCriteria && rowsHaveRubric && !suite.criteria) own.rubric ??= [];
  const rules = criteriaRules(mode, own);
  const criteria =
    rules.from?.(own) ?? entries.map((entry) => toCriterion(entry, defined, scale, mode, suite));
  const isBinary = !unjudged && criteria.length > 0 && criteria.every((one) => one.scale.binary);
  const { user = {} } = layers;
  const defaultPassMark = (unjudged ? undefined : rules.passMark) ?? DEFAULT_PASS_MARK;
  return {
    settings: {
      ...models,
      mode: mode.name,
      criteria: unjudged ? [] : criteria,
      scale: isBinary ? BINARY_SCALE : scale,
      // A flag can add or remove the judge, and with it the scale that the mark was meant for.
      passMark: onScale ? passMark : defaultPassMark,
      instructions: instructionsOf(suite),
      ...ownJudgeSettings(suite),
      showPrompt: suite.showPrompt,
      repeats: suite.repeats === 1 ? undefined : suite.repeats,
      ...(judgesChats(mode) && {
        simulator: suite.simulator === undefined ? undefined : withAddress(suite.simulator, layers),
        maxTurns: suite.maxTurns,
      }),
      samples: suite.samples ?? 1,
      bothOrders: suite.bothOrders ?? true,
      tieMargin: suite.tieMargin ?? 0.06,
      ...own,
      checks: suite.checks?.map(readCheck),
      judgeFailedRows: suite.judgeFailedRows,
      metrics: suite.metrics,
      ...(suite.classify && {
        classify: suite.classify,
        scale: ACCURACY_SCALE,
        passMark: 1,
        metrics: undefined,
      }),
    },
    calls: {
      concurrency: suite.concurrency ?? 16,
      retries: suite.retries ?? 4,
      timeoutSeconds: suite.timeoutSeconds ?? 120,
      requestsPerMinute: suite.requestsPerMinute,
      tokensPerMinute: suite.tokensPerMinute,
      prices: { ...suite.prices, ...user.prices },
      budget: { ...tighter(user.budget, layers.suite?.budget), ...layers.overrides?.budget },
      dailyBudget: {
        ...tighter(user.dailyBudget, layers.suite?.dailyBudget),
        ...layers.overrides?.dailyBudget,
      },
    },
  };
}

function instructionsOf({ task, instructions }: Suite): string | undefined {
  if (task === undefined) return instructions;
  return [`The task that the answer's author was given: ${task}`, instructions ?? []]
    .flat()
    .join("\n");
}

/** A bare name, as a flag gives it, still gets the suite's definition of that criterion. */
function toCriterion(
  entry: CriterionEntry,
  defined: CriterionEntry[],
  scale: Scale,
  mode: Mode,
  suite: Suite,
): Criterion {
  const definitions = defined.filter((other) => typeof other !== "string");
  const criterion =
    typeof entry === "string"
      ? (definitions.find(({ name }) => name === entry) ?? { name: entry })
      : entry;
  const { name } = criterion;
  const own = readScale(criterion.scale) ?? mode.criteria.scaleOf?.(name) ?? scale;
  const question = own.binary ? "Is the answer acceptable" : "How well does the answer do";
  const resolved: Criterion = {
    name,
    description:
      criterion.description ??
      findPreset(name, mode.criteria.presets, PRESET_CRITERIA) ??
      `${question} on "${name}", in the usual sense of those words?`,
    scale: own,
    weight: criterion.weight ?? 1,
    levels: criterion.levels,
    ...(criterion.required === false && { required: false }),
  };
  // A description of the author's own may mean something else by the preset's name.
  return criterion.description === undefined ? revisedPreset(resolved, suite, mode) : resolved;
}
