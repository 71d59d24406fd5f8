import { EventEmitter, on } from "node:events";
import { prepare, type RunEvent as TaskEvent, type TaskContext } from "../app";
import { resultJson, unreachedRowJson } from "../core/export/result-json";
import { remember } from "./find-runs";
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

  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, options.signal ?? []].flat());
  const emitter = new EventEmitter();
  const events = on(emitter, "event", { close: ["end"] }) as AsyncIterable<[RunEvent]>;
  const ending = withTeamNotices(request.workspace, (later) =>
    task.start({
      signal,
      onEvent(event) {
        for (const own of publicEvents(event, [teamNotices, later], request))
          emitter.emit("event", own);
      },
    }),
  );
  // A failure is thrown below, once the events before it have been read.
  const settled = ending.catch(() => undefined).then(() => emitter.emit("end"));

  try {
    for await (const [event] of events) yield event;
  } finally {
    stop.abort();
    await settled;
  }
  const [runs] = await ending;
  if (runs.some(({ end }) => end.state === "cancelled")) options.signal?.throwIfAborted();
}

function* publicEvents(
  event: TaskEvent,
  teamNotices: Iterable<string>[],
  { workspace }: TaskContext,
): Generator<RunEvent> {
  if (event.type === "progress" || event.type === "improve") return;
  if (event.type === "start") {
    for (const { view } of event.runs)
      yield { type: "start", run: runStart(view.header), rows: view.header.rows };
    return;
  }
  const { plan, view } = event.run;
  const { runId } = view.header;
  if (event.type === "row") {
    yield { type: "row", runId, row: asResult(resultJson(event.record, view.header.settings)) };
    return;
  }
  for (const place of plan.rows) {
    if (!view.row(place.id)) yield { type: "row", runId, row: asResult(unreachedRowJson(place)) };
  }
  const run = endedRun(view.overview());
  run.notices = [...new Set([run.notices, ...teamNotices].flatMap((notices) => [...notices]))];
  yield { type: "end", run: remember(run, view, workspace) };
}
