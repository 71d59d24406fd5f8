import { planRuns, type RunPlan } from "../app/plan/plan";
import type { LiveRun } from "../app/run/live-run";
import { connectVariants, startVariants } from "../app/variants";
import { rowJson, unreachedRowJson } from "../core/export/result-json";
import { remember } from "./compare";
import { type Dataset, datasetRequest } from "./dataset-request";
import type { DatasetOptions, RunEvent } from "./public";
import { asResult, endedRun, runStart } from "./results";
import { checkTeam, withTeamNotices } from "./team-notices";

export async function* evaluateDataset(
  dataset: Dataset,
  options: DatasetOptions = {},
): AsyncGenerator<RunEvent> {
  const { request, place, connection, keeping } = await datasetRequest(dataset, options);
  const variants = await connectVariants(await planRuns(request, place), connection);
  const teamNotices = await checkTeam(keeping.workspace);
  options.signal?.throwIfAborted();

  const queue: RunEvent[] = [];
  let wake = (): void => undefined;
  function emit(event: RunEvent): void {
    queue.push(event);
    wake();
  }

  const stop = new AbortController();
  const runs: LiveRun[] = startVariants(
    variants.map((variant, position) => ({
      ...variant,
      ...keeping,
      signal: stop.signal,
      onRow(record) {
        const runId = runs[position]?.view.header.runId ?? "";
        emit({ type: "row", runId, row: asResult(rowJson(record)) });
      },
    })),
  );
  const cancel = (): void => stop.abort();
  options.signal?.addEventListener("abort", cancel);
  for (const { view } of runs) {
    emit({ type: "start", run: runStart(view.header), rows: view.header.rows });
  }

  let ended = false;
  const endings = Promise.allSettled(
    runs.map(async (run, position) => {
      const [, later] = await withTeamNotices(keeping.workspace, () => run.done);
      const planned = variants[position]?.plan.rows ?? [];
      for (const event of closingEvents(run, planned, [...teamNotices, ...later])) emit(event);
    }),
  ).finally(() => {
    ended = true;
    wake();
  });

  try {
    while (queue.length > 0 || !ended) {
      if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      yield* queue.splice(0);
    }
  } finally {
    options.signal?.removeEventListener("abort", cancel);
    cancel();
    await endings;
  }
  for (const ending of await endings) if (ending.status === "rejected") throw ending.reason;
  if (runs.some(({ view }) => view.overview().state === "cancelled")) {
    options.signal?.throwIfAborted();
  }
}

function* closingEvents(
  { view }: LiveRun,
  planned: RunPlan["rows"],
  teamNotices: string[],
): Generator<RunEvent> {
  const { runId } = view.header;
  for (const place of planned) {
    if (!view.row(place.id)) yield { type: "row", runId, row: asResult(unreachedRowJson(place)) };
  }
  const run = endedRun(view.overview());
  run.notices = [...new Set([...run.notices, ...teamNotices])];
  yield { type: "end", run: remember(run, view) };
}
