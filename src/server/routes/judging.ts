import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { inspectDataset, type OrderSettings, pageOfRows, type Plans, prepare } from "../../app";
import { headJson, tailJson } from "../../core/export/result-json";
import type { JsonObject } from "../../core/json";
import { listOverLimit, TOO_LARGE } from "../../core/judging/row-limits";
import { NO_JUDGE } from "../../core/models/model";
import { MODE_NAMES, type ModeName, MODES } from "../../core/modes/modes";
import type { RowError } from "../../core/runs/verdict";
import { suiteHints } from "../../core/suite/hints";
import { onceOver } from "../guards";
import { checkSettings, orderFrom, sourceOf } from "../orders";
import { blameRequest, failureOf, invalid, shuttingDown, tooLarge } from "../refusal";
import { consistencyBody, datasetBody, evaluationBody, SETTING_KEYS } from "../request-schemas";
import * as responses from "../response-schemas";
import { API, route } from "../route";
import type { Service } from "../service";

/** For what is judged while the client waits. */
const MOST_BYTES = 1024 * 1024;
const MOST_REPEATED_ROWS = 100;
const MOST_PROBLEMS = 1000;

export function addJudgingRoutes(app: FastifyInstance, service: Service): void {
  const { judges, limits } = service;
  const bodyLimit = Math.min(limits.maxBody, MOST_BYTES);

  for (const mode of MODE_NAMES) {
    route(app, {
      method: "POST",
      url: `${API}/evaluate/${mode}`,
      summary: `Judge one row in ${mode} mode`,
      body: evaluationBody(mode),
      bodyLimit,
      responses: { 200: responses.evaluation },
      async handle(request, reply) {
        const signal = whileWanted(request, reply, service);
        const { row, settings } = split(request.body, mode);
        const long = listOverLimit(row) ?? MODES[mode].rows.requestOverLimit?.(row);
        if (long) throw tooLarge(long.message);
        const task = await checkSettings(settings)
          .then(() => {
            const context = judges.contextFor(settings.judge, request.caller.owner);
            return prepare({ ...judges.layersFor(settings), ...context, kind: "row", row });
          })
          .catch(blameRequest);
        const [{ view, end }] = await task.start({ signal });
        requireFinished(end);
        const { rows } = await pageOfRows(view, { offset: 0, limit: 1 });
        const error = rows[0]?.error as RowError | null | undefined;
        if (error?.code === TOO_LARGE) throw tooLarge(error.message);
        return { ...headJson(view.header), rows, ...tailJson(view.overview()) };
      },
    });
  }

  route(app, {
    method: "POST",
    url: `${API}/consistency`,
    summary: "Judge a few rows several times, and tell how often the verdict flips",
    body: consistencyBody,
    bodyLimit,
    responses: { 200: responses.consistency },
    async handle(request, reply) {
      const signal = whileWanted(request, reply, service);
      const { repeats, ...body } = request.body;
      const task = await orderFrom(body, Math.min(limits.maxRows, MOST_REPEATED_ROWS))
        .then((order) => {
          const asked = judges.requestFor(order, request.caller.owner);
          return prepare({ ...asked, kind: "consistency", repeats, onPlan: requireJudge });
        })
        .catch(blameRequest);
      const report = await task.start({ signal });
      requireFinished(report);
      return report;
    },
  });

  route(app, {
    method: "POST",
    url: `${API}/datasets/validate`,
    summary: "Tell how a dataset would be judged, and what is wrong with it. It calls no model",
    body: datasetBody,
    responses: { 200: responses.validation },
    handle: ({ body }) =>
      orderFrom(body, limits.maxRows)
        .then(async (order) => {
          const layers = judges.layersFor(order.settings);
          const found = await inspectDataset(sourceOf(order), suiteHints(layers), { layers });
          const { mode, mapping, notices, problems } = found;
          const errors = problems.filter(({ severity }) => severity === "error").length;
          const warnings = problems.filter(({ severity }) => severity === "warning").length;
          const rows = found.rows.length;
          const valid = rows > 0 && errors === 0;
          const shown = problems.slice(0, MOST_PROBLEMS);
          return { mode, mapping, valid, rows, errors, warnings, problems: shown, notices };
        })
        .catch(blameRequest),
  });
}

function requireJudge([{ settings }]: Plans): void {
  if (settings.judge.model === NO_JUDGE) throw invalid("There is no judge to test. Name one.");
}

function split(body: JsonObject, mode: ModeName): { row: JsonObject; settings: OrderSettings } {
  const part = (ofSettings: boolean): JsonObject =>
    Object.fromEntries(
      Object.entries(body).filter(([key]) => SETTING_KEYS.includes(key) === ofSettings),
    );
  return { row: part(false), settings: { ...part(true), mode } };
}

/** Aborts when the client has gone, or the service can wait no longer. */
function whileWanted(request: FastifyRequest, reply: FastifyReply, service: Service): AbortSignal {
  const wanted = new AbortController();
  const abort = (): void => wanted.abort();
  service.deadline.addEventListener("abort", abort);
  onceOver(request, reply, () => {
    service.deadline.removeEventListener("abort", abort);
    abort();
  });
  return wanted.signal;
}

function requireFinished({ state, error }: { state: string; error?: RowError | null }): void {
  if (error) throw failureOf(error);
  // Any client that cancelled is not there to read this.
  if (state === "cancelled") throw shuttingDown();
}
