import * as vscode from "vscode";
import type { JudgeTabWish } from "../protocol/messages";
import type { LineSpan } from "./datasets/line-spans";
import { locateFiles } from "./datasets/locate-files";
import type { RowIdentity } from "./datasets/row-index";
import { isSameUri, nameOf } from "./documents";
import { exportResults } from "./export-results";
import { isSuiteName } from "./file-kinds";
import { checkJudge } from "./judging/check-judge";
import { chooseJudge } from "./judging/choose-judge";
import { manageKeys } from "./judging/manage-keys";
import { askLabel } from "./labels/label-lens";
import { attempt, command, showInfo } from "./messages";
import type { OneOffCommands } from "./one-off/one-off-commands";
import { openExample } from "./open-example";
import type { ResultsPanel } from "./panel/results-panel";
import type { ShownRun } from "./panel/shown-run";
import type { Services } from "./services";
import { rememberedJudge } from "./settings";
import { createSuite } from "./suites/create-suite";
import { bringIntoView, selectedLines, targetInView, targetOf } from "./target";

export function registerCommands(
  services: Services,
  panel: ResultsPanel,
  oneOff: OneOffCommands,
): vscode.Disposable {
  const { datasets, runner, keys, suites } = services;
  const target = (clicked: unknown): Promise<vscode.Uri> =>
    targetOf(clicked, panel.shown?.dataset, suites);

  async function evaluate(uri: vscode.Uri, lines?: LineSpan[]): Promise<void> {
    const dataset = datasets.get(await datasetOf(uri));
    await dataset.evaluateWith(isSuiteName(uri.path) ? uri : undefined);
    await (lines ? runner.runLines(dataset, lines) : runner.run(dataset));
  }

  /** Offers to evaluate a dataset that has no run. */
  async function newestRun(uri: vscode.Uri): Promise<ShownRun> {
    const dataset = datasets.get(await datasetOf(uri));
    await dataset.loaded;
    const view = dataset.history.shown;
    if (view) return { view, dataset: dataset.uri };
    showInfo(`${nameOf(dataset.uri)} has not been judged yet.`, { Evaluate: () => evaluate(uri) });
    throw new vscode.CancellationError();
  }

  async function runInView(uri: vscode.Uri): Promise<ShownRun> {
    const { shown } = panel;
    return shown && isSameUri(shown.dataset, uri) ? shown : newestRun(uri);
  }

  return vscode.Disposable.from(
    // The Explorer and the tab menu pass a second argument; the editor and the palette do not.
    command("judgelens.evaluate", async (clicked?: unknown, menuContext?: unknown) => {
      if (Array.isArray(menuContext) && menuContext.length > 1) {
        for (const one of menuContext) await attempt(async () => evaluate(await target(one)));
        return;
      }
      const uri = await target(clicked);
      const useSelection = menuContext === undefined && !isSuiteName(uri.path);
      const lines = useSelection ? selectedLines(uri) : undefined;
      const isFromAfar = clicked === undefined || menuContext !== undefined;
      if (isFromAfar && !isSuiteName(uri.path)) await bringIntoView(uri);
      await evaluate(uri, lines);
    }),
    command("judgelens.judgeText", (argument?: unknown) => oneOff.judge(argument)),
    command("judgelens.compareTexts", (argument?: unknown, files?: unknown) =>
      oneOff.compare(argument, files),
    ),
    command("judgelens.stop", () => datasets.all.forEach((dataset) => dataset.stop())),
    command("judgelens.showResults", async (clicked?: unknown) => {
      const uri = await target(clicked);
      await panel.showOnceRead(uri, newestRun(uri));
    }),
    command("judgelens.exportResults", async (clicked?: unknown) => {
      const { view, dataset } = await runInView(await target(clicked));
      await exportResults(datasets.get(dataset), view);
    }),
    command("judgelens.teachJudge", async (clicked?: unknown) => {
      const shown = await runInView(await target(clicked));
      const { Teaching } = await import("./teaching/teaching");
      await panel.showJudge(shown);
      await new Teaching(datasets.get(shown.dataset), shown.view, services, panel).offer();
    }),
    command("judgelens.nameFailures", async (clicked?: unknown, runId?: unknown) => {
      const { view: newest, dataset: uri } = await runInView(await target(clicked));
      const dataset = datasets.get(uri);
      const view = (typeof runId === "string" && (await dataset.openRun(runId))) || newest;
      const { Failures } = await import("./failures/failures");
      await new Failures(dataset, view, services).open(() =>
        panel.showFailures({ view, dataset: uri }),
      );
    }),
    command("judgelens.compareJudges", async (clicked?: unknown) => {
      const shown = await runInView(await target(clicked));
      const { offerComparison } = await import("./judges/compare-judges");
      await panel.showJudge(shown);
      await offerComparison(datasets.get(shown.dataset), shown.view, keys);
    }),
    command("judgelens.createSuite", async (clicked?: unknown) =>
      createSuite(datasets.get(await datasetOf(await target(clicked)))),
    ),
    command("judgelens.openExample", () => openExample({ evaluate })),
    command("judgelens.chooseJudge", async () => {
      const judge = await chooseJudge(keys);
      if (!judge) return;
      showInfo(`${judge.model} now judges datasets whose suite names no judge.`, {
        "Check It": () => checkJudge(() => Promise.resolve(undefined), keys),
      });
    }),
    command("judgelens.checkJudge", async () => {
      const uri = targetInView(panel.shown?.dataset);
      if (uri && isSuiteName(uri.path)) return checkJudge(() => locateFiles(uri), keys);
      await checkJudge(async () => uri && datasets.get(uri).link.locate(), keys);
    }),
    command("judgelens.manageKeys", () =>
      manageKeys(keys, panel.shown?.view.header.settings.judge ?? rememberedJudge()),
    ),

    // These belong to the lenses, and are not in the palette.
    command("judgelens.rejudge", (uri: vscode.Uri, row: RowIdentity) =>
      runner.rejudge(datasets.get(uri), row),
    ),
    command("judgelens.labelRow", async (uri: vscode.Uri, runId: string, rowId: string) => {
      const dataset = datasets.get(uri);
      const view = await dataset.openRun(runId);
      if (view) await askLabel(dataset, view, rowId);
    }),
    command("judgelens.showRun", async (uri: vscode.Uri, runId: string) => {
      const dataset = datasets.get(uri);
      const view = await dataset.openRun(runId);
      if (!view) return;
      const shown = { view, dataset: uri };
      if (dataset.assess(view).standing) await panel.compare(shown);
      else if (dataset.variants.runsBeside(view).length > 0) await panel.showVariants(shown);
      else await panel.show(shown);
    }),
    command("judgelens.showJudge", async (uri: vscode.Uri, wish?: JudgeTabWish) =>
      panel.showJudge(await runInView(uri), wish),
    ),
    command("judgelens.showVariants", async (uri: vscode.Uri, runId: string) => {
      const view = await datasets.get(uri).openRun(runId);
      if (view) await panel.showVariants({ view, dataset: uri });
    }),
    command("judgelens.showRow", async (uri: vscode.Uri, runId: string, rowId: string) => {
      const view = await datasets.get(uri).openRun(runId);
      if (view) await panel.show({ view, dataset: uri }, rowId);
    }),
  );
}

export async function datasetOf(uri: vscode.Uri): Promise<vscode.Uri> {
  return isSuiteName(uri.path) ? (await locateFiles(uri)).dataset : uri;
}
