import { checkNames } from "../checks/check-name";
import { shareRight } from "../classify/classes";
import { UserError } from "../errors";
import { comparesAnswers } from "../judging/mode";
import { scoringMetrics, scoringScripts } from "../metrics/free-outcome";
import { allMetrics, type MetricName, metricTitle } from "../metrics/metrics";
import { EXAMPLE_EMBEDDINGS, EXAMPLE_MODEL } from "../models/example-models";
import { NO_JUDGE } from "../models/model";
import { MODES } from "../modes/modes";
import type { RowSummary } from "../runs/view";
import { normalise, type Scale } from "../scale";
import type { GateSection } from "../suite/gate-keys";
import type { JudgingSettings } from "../suite/settings";
import type { BaselineRow } from "./baseline-file";
import type { Measure } from "./report";

/** The chance that an unchanged prompt fails, over all the measures together. */
export const GATE_ALPHA = 0.05;

/** The share of that chance that goes to the leading measure. Five falls of five, 1 in 32, fit in it. */
export const LEAD_SHARE = 0.75;

const DEFAULT_TOLERANCE = 0.02;
const UNIT: Scale = { min: 0, max: 1 };

export interface MeasureRule extends Pick<Measure, "name" | "title" | "scale" | "floor"> {
  /** Whether it is held against the baseline, and not only against its floor. */
  compared: boolean;
  /** A scored row may lack it, as where a criterion does not apply. */
  optional?: boolean;
  /** It is the overall score, or stands in for it. At most one measure of a gate leads. */
  leads?: boolean;
  /** It is the pass rate or a criterion, which the score largely repeats. */
  ofScore?: boolean;
  /** Its rows were chosen because they moved, so large moves among them are no surprise. */
  targeted?: boolean;
  valueOf: (row: RowSummary | BaselineRow) => number | undefined;
  /** Its figure, where that is no mean of the rows' values. */
  overall?: (rows: RowSummary[]) => number | undefined;
}

/** A suite's `gate` section, checked against its settings, with the defaults filled in. */
export interface GateRules {
  metrics: MeasureRule[];
  judge: MeasureRule[];
  tournament: MeasureRule | undefined;
  /** The metrics that a baseline keeps. */
  comparedMetrics: MetricName[];
  tolerance: number;
  rule: "paired" | "threshold";
  failInconclusive: boolean;
  /** The checks whose new failures are tested like a drop: all, or those named. */
  pairedChecks: true | string[] | undefined;
  /** How many of so many rows may be in error or missing. */
  allowance: (rows: number) => number;
  judgeRows: number | undefined;
}

/** Throws a `UserError` for a section that cannot be applied. */
export function resolveRules(section: GateSection = {}, settings: JudgingSettings): GateRules {
  const floors = new Map(Object.entries(section.floors ?? {}));
  const judged = settings.judge.model !== NO_JUDGE;
  const usual: MetricName[] = settings.embeddings ? ["rougeL", "similarity"] : ["rougeL"];
  const comparedMetrics = section.metrics ?? settings.metrics ?? (settings.classify ? [] : usual);

  const known = settings.classify ? [] : allMetrics(settings.metrics);
  const unmeasured = comparedMetrics.find((name) => !known.includes(name));
  if (unmeasured && settings.classify) {
    throw new UserError(
      "gate.metrics is not used with classify, which is gated by its accuracy. Remove it.",
    );
  }
  if (unmeasured) {
    throw new UserError(`gate.metrics names ${unmeasured}. Add it to the suite's own metrics too.`);
  }

  const all = measuresOf(settings, comparedMetrics);
  requireKnown([...floors.keys()], all);
  const wanted = all
    .map((rule) => ({ ...rule, floor: floorOf(rule, floors.get(rule.name)) }))
    .filter(({ compared, floor }) => compared || floor !== null);
  const metrics = wanted.filter(({ name }) => known.some((metric) => metric === name));
  const winRate = wanted.at(-1);
  const scores = wanted.slice(metrics.length, -1);

  const { allowMissing = 0, tolerance = DEFAULT_TOLERANCE, judgeRows } = section;
  const rules: GateRules = {
    metrics: judged ? metrics : [...metrics, ...scores],
    judge: judged ? scores : [],
    tournament: section.tournament && winRate,
    comparedMetrics,
    tolerance: typeof tolerance === "number" ? tolerance : parseFloat(tolerance) / 100,
    rule: section.rule ?? "paired",
    failInconclusive: section.inconclusive === "fail",
    pairedChecks: pairedChecksOf(section, settings),
    allowance: (rows) =>
      typeof allowMissing === "number"
        ? allowMissing
        : Math.floor((parseFloat(allowMissing) * rows) / 100 + 1e-9),
    judgeRows,
  };
  const mistake = mistakeIn(rules, floors.has(WIN_RATE.name), settings);
  if (mistake) throw new UserError(mistake);
  return rules;
}

function measuresOf(settings: JudgingSettings, comparedMetrics: MetricName[]): MeasureRule[] {
  return [
    ...(settings.classify
      ? CLASS_RULES
      : metricRules(allMetrics(settings.metrics), comparedMetrics)),
    ...scoreRules(settings, comparedMetrics),
    WIN_RATE,
  ];
}

/** What may have a floor under these settings. */
export function floorNames(settings: JudgingSettings): string[] {
  return measuresOf(settings, []).map(({ name }) => name);
}

/** Why the gate would refuse this one floor, in words that read on from its name. */
export function floorMistake(
  name: string,
  section: GateSection,
  settings: JudgingSettings,
): string | undefined {
  const floors = Object.entries(section.floors ?? {}).filter(([key]) => key === name);
  try {
    resolveRules({ ...section, floors: Object.fromEntries(floors) }, settings);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const start = `gate.floors.${name} `;
    return error.message.startsWith(start) ? error.message.slice(start.length) : undefined;
  }
}

const WIN_RATE: MeasureRule = {
  name: "winRate",
  title: "Win rate",
  scale: null,
  floor: null,
  compared: true,
  valueOf: (row) => row.score ?? undefined,
};

export const MACRO_F1 = "macroF1";

const ACCURACY: MeasureRule = {
  name: "accuracy",
  title: "Accuracy",
  scale: null,
  floor: null,
  compared: true,
  leads: true,
  valueOf: (row) => ("line" in row ? row.classes && shareRight(row.classes) : row.accuracy),
};

/** Macro F1 has no value for a row, so it has a floor and no paired test. */
const CLASS_RULES: MeasureRule[] = [
  ACCURACY,
  { ...ACCURACY, name: MACRO_F1, title: "Macro F1", compared: false, leads: false },
];

function metricRules(known: MetricName[], compared: MetricName[]): MeasureRule[] {
  return known.map((name) => ({
    name,
    title: metricTitle(name),
    scale: UNIT,
    floor: null,
    compared: compared.includes(name),
    valueOf: (row) => row.metrics?.[name],
  }));
}

function scoreRules(settings: JudgingSettings, comparedMetrics: MetricName[]): MeasureRule[] {
  const { judge, mode, scale, criteria, checks } = settings;
  const metrics = scoringMetrics(settings, checks);
  const compared = judge.model !== NO_JUDGE;
  // Without a judge, the score is the scripts', or the mean of the metrics, which must all be compared.
  const leads =
    compared ||
    scoringScripts(settings).length > 0 ||
    (metrics.length > 0 && metrics.every((name) => comparedMetrics.includes(name)));
  const shown = (own: Scale): Scale | null => (MODES[mode].verdictKind === "winner" ? null : own);
  // Where rows only pass or fail, the pass rate takes the score's place.
  const lead = { compared: leads, leads };
  return [
    {
      ...WIN_RATE,
      name: "score",
      title: "Score",
      scale: shown(scale),
      ...(scale.binary ? { compared: false } : lead),
    },
    {
      name: "passRate",
      title: "Pass rate",
      scale: scale.binary ? scale : null,
      floor: null,
      ...(scale.binary ? lead : { compared, ofScore: true }),
      valueOf: ({ pass }) => (typeof pass === "boolean" ? Number(pass) : undefined),
    },
    ...criteria.map(({ name, scale: own }): MeasureRule => ({
      name,
      title: name,
      scale: shown(own),
      floor: null,
      // A lone criterion is the score.
      compared: criteria.length > 1,
      optional: true,
      ofScore: true,
      valueOf: ({ criteria: scores = {} }) =>
        Object.hasOwn(scores, name) ? scores[name] : undefined,
    })),
  ];
}

function pairedChecksOf(
  { pairedChecks }: GateSection,
  settings: JudgingSettings,
): GateRules["pairedChecks"] {
  if (!Array.isArray(pairedChecks)) return pairedChecks === true ? true : undefined;
  const known = checkNames(settings);
  const unknown = pairedChecks.find((name) => !known.includes(name));
  if (unknown === undefined) return pairedChecks;
  const names = known.length > 0 ? `The names are: ${known.join("; ")}.` : "It has none.";
  throw new UserError(
    `gate.pairedChecks names ${unknown}, which is not a check of the suite. ${names}`,
  );
}

function requireKnown(names: string[], rules: MeasureRule[]): void {
  const known = rules.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new UserError(
    `gate.floors.${unknown} is not a metric or a criterion of this run. The names are ${known.join(", ")}.`,
  );
}

function floorOf({ name, scale }: MeasureRule, floor: number | undefined): number | null {
  if (floor === undefined) return null;
  const { min, max } = scale ?? UNIT;
  if (floor >= min && floor <= max) return normalise(floor, { min, max });
  throw new UserError(`gate.floors.${name} must be on its scale, ${min} to ${max}.`);
}

function mistakeIn(
  { metrics, judge, tournament, judgeRows }: GateRules,
  hasWinFloor: boolean,
  { embeddings, mode, judge: { model } }: JudgingSettings,
): string | undefined {
  if (!embeddings && metrics.some(({ name }) => name === "similarity")) {
    return `The gate's similarity needs a model. Add one, as in embeddings: ${EXAMPLE_EMBEDDINGS}.`;
  }
  const floored = judge.find(({ floor }) => floor !== null);
  if (judgeRows !== undefined && floored) {
    return `gate.floors.${floored.name} needs the mean of all rows, and gate.judgeRows judges only the most uncertain. Remove one of them.`;
  }
  if (!tournament) {
    return hasWinFloor ? "gate.floors.winRate needs a gate.tournament. Add one." : undefined;
  }
  if (model === NO_JUDGE) {
    return `gate.tournament needs a judge. Name one, as in judge: ${EXAMPLE_MODEL}.`;
  }
  if (comparesAnswers(MODES[mode])) {
    return `gate.tournament needs one output for each row, and ${mode} has several. Remove it.`;
  }
  return undefined;
}
