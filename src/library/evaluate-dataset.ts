import { prepare, type RunEvent as TaskEvent } from "../app";
import { rowJson, unreachedRowJson } from "../core/export/result-json";
import { remember } from "./compare";
import type { DatasetOptions, RunEvent } from "./public";
import { type Dataset, datasetRequest } from "./request";
import { asResult, endedRun, runStart } from "./results";
import { checkTeam, withTeamNotices } from "./team-notices";

export async function* evaluateDataset(
  dataset: Dataset,
  options: DatasetOptions = {},
): AsyncGenerator<RunEvent> {
  const request = await datasetRequest(dataset, options);
  const task = await prepare({ ...request, kind: "evaluate" });
  const teamNotices = await checkTeam(request.workspace);
  options.signal?.throwIfAborted();

  const queue: RunEvent[] = [];
  let wake = (): void => undefined;
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  options.signal?.addEventListener("abort", cancel);
  let ended = false;
  const ending = withTeamNotices(request.workspace, (later) =>
    task.start({
      signal: stop.signal,
      onEvent(event) {
        for (const own of publicEvents(event, [teamNotices, later])) queue.push(own);
        wake();
      },
    }),
  ).finally(() => {
    ended = true;
    wake();
  });
  // It is thrown below, once the events before it have been read.
  const settled = ending.catch(() => undefined);

  try {
    while (queue.length > 0 || !ended) {
      if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      yield* queue.splice(0);
    }
  } finally {
    options.signal?.removeEventListener("abort", cancel);
    cancel();
    await settled;
  }
  const [runs] = await ending;
  if (runs.some(({ end }) => end.state === "cancelled")) options.signal?.throwIfAborted();
}

function* publicEvents(event: TaskEvent, teamNotices: Iterable<string>[]): Generator<RunEvent> {
  if (event.type === "progress") return;
  if (event.type === "start") {
    for (const { view } of event.runs)
      yield { type: "start", run: runStart(view.header), rows: view.header.rows };
    return;
  }
  const { plan, view } = event.run;
  const { runId } = view.header;
  if (event.type === "row") {
    yield { type: "row", runId, row: asResult(rowJson(event.record)) };
    return;
  }
  for (const place of plan.rows) {
    if (!view.row(place.id)) yield { type: "row", runId, row: asResult(unreachedRowJson(place)) };
  }
  const run = endedRun(view.overview());
  run.notices = [...new Set([run.notices, ...teamNotices].flatMap((notices) => [...notices]))];
  yield { type: "end", run: remember(run, view) };
}
