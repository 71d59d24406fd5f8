import type { PanelRequest, PanelResult } from "../../protocol/messages";
import type { PromptSnapshot, StepKind } from "../../protocol/prompt-work";
import { nameOf } from "../documents";
import { attempt } from "../messages";
import type { PromptWork } from "../prompts/prompt-work";
import type { Services } from "../services";
import type { RunDisplay, ShownRun } from "./shown-run";

/** What the panel shows of the work on a prompt, and what its buttons do. */
export class PromptFeed {
  constructor(
    readonly work: PromptWork,
    readonly kind: StepKind,
    private readonly services: Services,
    private readonly panel: RunDisplay,
  ) {}

  snapshot(): PromptSnapshot | undefined {
    const { uri, tasks, steps } = this.work;
    const step = steps.get(this.kind)?.shown();
    if (!step) return undefined;
    const hasResults = this.results() !== undefined;
    return { prompt: uri.toString(), name: nameOf(uri), step, task: tasks.activity, hasResults };
  }

  async answer(request: PanelRequest): Promise<PanelResult> {
    const { tasks, steps } = this.work;
    if (request.method === "startTask") void attempt(() => tasks.start());
    else if (request.method === "stopTask") tasks.stop();
    else if (request.method === "showResults") await this.showResults();
    else return (await steps.get(this.kind)?.answer(request)) ?? null;
    return null;
  }

  private async showResults(): Promise<void> {
    const results = this.results();
    if (results) await this.panel.show(results);
  }

  /** The prompt's last run: that of the variant which the panel had, if it had one. */
  private results(): ShownRun | undefined {
    const runs = this.services.datasets.all.flatMap((dataset) =>
      dataset.lastRunsOf(this.work.uri.fsPath).map((view) => ({ view, dataset: dataset.uri })),
    );
    return runs.find(({ view }) => view === this.panel.shown?.view) ?? runs[0];
  }
}
