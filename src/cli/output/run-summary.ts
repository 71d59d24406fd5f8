import { judgeChange, type RunView, type Workspace } from "../../app";
import type { RunOverview, RunSummary } from "../../core/runs/view";
import { formatCount } from "../../core/runs/wording";
import { describePrompt, describeTarget } from "../../core/targets/variant";
import { biasLines } from "../../core/trust/bias/wording";
import { describeJudgeChange } from "../../core/trust/calibration/wording";
import { describeScore, runModel, type RunModel, withRange } from "../../core/view-models/run";
import { describeReading } from "./dataset-wording";
import { juryLines } from "./jury-lines";
import { offlineLines, paragraphs, runTitle } from "./listing";
import {
  checkCounts,
  classLines,
  confusionLines,
  criteriaBars,
  inBrackets,
  leaderboardLines,
  metricBars,
  tagScores,
} from "./run-breakdown";
import { plain, styled } from "./terminal";
import { errorRows, failedRows, notApplicableRows } from "./worst-rows";

/** The answer first, then the criteria and warnings, then the worst rows. */
export async function describeRun(view: RunView, workspace: Workspace): Promise<string> {
  const overview = view.overview();
  const model = runModel(overview);
  const { settings, runId, mapping, subset, datasetFingerprint } = overview.header;
  const sections = [
    [
      runTitle(overview.header),
      ...subjectLine(overview),
      ...offlineLines(settings),
      ...describeReading(mapping, subset, overview.header).map(plain),
    ],
    [
      headline(model, overview.summary),
      coverage(model),
      ...(model.classification?.unknown ? [model.classification.unknown] : []),
      ...targetLines(model),
      ...agreement(model),
    ],
    await judgeChangeLines(workspace, view),
    await juryLines(view),
    leaderboardLines(overview),
    classLines(model),
    confusionLines(model),
    criteriaBars(model),
    metricBars(model),
    checkCounts(overview),
    tagScores(model),
    warnings(overview),
    await failedRows(view),
    await errorRows(view),
    await notApplicableRows(view),
    [styled("dim", `Dataset fingerprint ${datasetFingerprint}`), styled("dim", `Run ${runId}`)],
  ];
  return paragraphs(sections);
}

function subjectLine({ header: { subject } }: RunOverview): string[] {
  if (!subject) return [];
  const prompt = subject.prompt ? `${describePrompt(subject.prompt)} with ` : "";
  return [plain(`Outputs of ${prompt}${describeTarget(subject.target)}`)];
}

function headline(model: RunModel, { wins, checks }: RunSummary): string {
  const { score, passRate } = model;
  if (!score || !passRate) return styled("bold", "No row was scored");
  if (model.classification) {
    const { accuracy, macroF1 } = model.classification;
    const figures = `${styled("bold", `Accuracy ${accuracy.text}`)} ${inBrackets(accuracy)}   Macro F1 ${withRange(macroF1)}`;
    return checks ? `${figures}   ${passRate.text} pass` : figures;
  }
  if (wins) {
    const counts = `A ${formatCount(wins.a)} · tie ${formatCount(wins.tie)} · B ${formatCount(wins.b)}`;
    return `${styled("bold", `${model.title} ${score.text}`)} ${inBrackets(score)}   ${counts}`;
  }
  const passed = model.contender ? `first in ${passRate.text} of rows` : `${passRate.text} pass`;
  const figure = `${styled("bold", plain(describeScore(model, score)))} ${inBrackets(score)}`;
  return model.isPassRate ? figure : `${figure}   ${passed}`;
}

export function targetLines({ target }: RunModel): string[] {
  return target ? [target.line] : [];
}

export function coverage({ coverage, duration, spending }: RunModel): string {
  const { scored, errors, notApplicable, skipped } = coverage;
  const unjudged = [
    errors && styled("red", errors),
    notApplicable,
    skipped && styled("yellow", `${skipped} skipped`),
  ];
  return [scored, ...unjudged, duration, ...spending].filter(Boolean).join(" · ");
}

function agreement({ ordersAgree, labelAccuracy }: RunModel): string[] {
  return [
    ordersAgree && `Both orders agree in ${ordersAgree.text} of rows`,
    labelAccuracy && `${labelAccuracy.text} of judgments match the labels`,
  ].filter((line) => line !== undefined);
}

export function warnings(overview: RunOverview): string[] {
  return biasLines(overview).flatMap(({ kind, message, advice }) => [
    kind === "warning" ? styled("yellow", `⚠ ${message}`) : message,
    ...(advice ? [`  ${advice}`] : []),
  ]);
}

/** A paragraph for a run's summary, if its judge is not the previous run's. */
async function judgeChangeLines(workspace: Workspace, view: RunView): Promise<string[]> {
  const agreement = await judgeChange(workspace, view);
  const change = agreement && describeJudgeChange(agreement);
  if (!change) return [];
  const { first, second, thresholds } = agreement;
  return [
    thresholds === "renew" ? styled("yellow", `⚠ ${plain(change)}`) : plain(change),
    styled("dim", `See the rows: judgelens agreement ${first.runId} ${second.runId}`),
  ];
}
