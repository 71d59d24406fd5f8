import type { FastifyInstance } from "fastify";
import { hasEnded, type Job, JOB_ID, JOB_KEPT_DAYS, jobId } from "../../app";
import { digest } from "../../core/hash";
import { canonicalJson, type JsonObject } from "../../core/json";
import { OFFLINE } from "../../core/models/model";
import type { Caller } from "../keys";
import { orderFrom } from "../orders";
import { blameRequest, failureOf, notFound, Refusal } from "../refusal";
import {
  datasetBody,
  type DatasetBody,
  jobHeaders,
  jobParams,
  pageQuery,
} from "../request-schemas";
import * as responses from "../response-schemas";
import { API, route } from "../route";
import type { Service } from "../service";

export function addJobRoutes(app: FastifyInstance, service: Service): void {
  const { jobs } = service;

  /** Another key's job is as good as absent. */
  async function ownJob(id: string, { owner, admin }: Caller): Promise<Job> {
    const job = JOB_ID.test(id) ? await jobs.find(id) : undefined;
    if (job && (admin || job.owner === owner)) return job;
    throw notFound(
      `This key has no such job. Use the id that POST /api/v1/jobs gave. A job is forgotten ${JOB_KEPT_DAYS} days after its end, and its run stays under /api/v1/runs.`,
    );
  }

  route(app, {
    method: "POST",
    url: `${API}/jobs`,
    summary: "Have a dataset judged in the background",
    headers: jobHeaders,
    body: datasetBody,
    responses: {
      202: responses.job.describe("The job is on disk."),
      200: responses.job.describe("An earlier request made this job."),
    },
    async handle({ body, headers, caller: { owner } }, reply) {
      const id = jobId(owner, headers["idempotency-key"]?.toString());
      const requestHash = digest(canonicalJson(body), 32);
      const earlier = await jobs.find(id);
      const { job, created } = earlier
        ? { job: earlier, created: false }
        : await submit(service, { id, owner, requestHash }, body);
      if (job.requestHash !== requestHash) {
        const message = "This Idempotency-Key came with another body before. Use a new one.";
        throw new Refusal(409, "idempotency-conflict", message);
      }
      reply.code(created ? 202 : 200).header("location", `${API}/jobs/${id}`);
      return jobJson(job);
    },
  });

  route(app, {
    method: "GET",
    url: `${API}/jobs/:id`,
    summary: "A job's state and progress",
    params: jobParams,
    responses: { 200: responses.job },
    handle: async ({ params, caller }) => jobJson(await ownJob(params.id, caller)),
  });

  route(app, {
    method: "GET",
    url: `${API}/jobs/:id/rows`,
    summary: "A page of a job's results so far, in the order of its dataset",
    params: jobParams,
    query: pageQuery,
    responses: { 200: responses.rowPage },
    async handle({ params, query, caller }) {
      const page = await jobs.rows(await ownJob(params.id, caller), query);
      if (!page) throw notFound("This job's run has been deleted. Send the job again.");
      return page;
    },
  });

  route(app, {
    method: "POST",
    url: `${API}/jobs/:id/cancel`,
    summary: "Stop a job, and keep what it has judged",
    params: jobParams,
    responses: { 200: responses.job },
    async handle({ params, caller }) {
      const job = await ownJob(params.id, caller);
      return jobJson((await jobs.cancel(job.id)) ?? job);
    },
  });
}

async function submit(
  { jobs, judges, quota, limits }: Service,
  identity: Pick<Job, "id" | "owner" | "requestHash">,
  body: DatasetBody,
): Promise<{ job: Job; created: boolean }> {
  // By name, in case the service is started again with another default.
  const order = await orderFrom({ judge: judges.names[0], ...body }, limits.maxRows);
  const { rows, settings } = await judges.plan(order).catch(blameRequest);
  const spent = settings.judge.model !== OFFLINE && (await quota.refusal(identity.owner));
  if (spent) throw failureOf(spent);

  const createdAt = new Date().toISOString();
  const job: Job = { ...identity, state: "queued", createdAt, rows: rows.length, done: 0 };
  const added = await jobs.add(job, order);
  if (added === "full") {
    throw new Refusal(503, "queue-full", "The queue of jobs is full. Try again shortly.", 5);
  }
  if (added === "share-taken") {
    const message = "This key has its share of the queue. Wait for one of its jobs, or cancel one.";
    throw new Refusal(429, "too-many-jobs", message, 5);
  }
  return added;
}

function jobJson(job: Job): JsonObject {
  const { id, state, createdAt, endedAt = null, rows, done, summary = null, error = null } = job;
  // Until the end, a restart may replace the run.
  const runId = hasEnded(job) ? (job.runId ?? null) : null;
  return { id, state, createdAt, endedAt, rows, done, runId, summary, error };
}
