import { readFile } from "node:fs/promises";
import type { FastifyInstance } from "fastify";
import * as z from "zod";
import { version } from "../../../package.json";
import {
  type Example,
  examplePath,
  EXAMPLES,
  LABELS_NOTICE,
  OPEN_KEYS,
  readSuite,
  secondsUntilRefill,
} from "../../app";
import { type JsonObject, tryParse } from "../../core/json";
import { MODE_NAMES, MODES } from "../../core/modes/modes";
import { PRESET_CRITERIA } from "../../core/suite/presets";
import { notFound } from "../refusal";
import * as responses from "../response-schemas";
import { API, route } from "../route";
import type { Service } from "../service";

/** What the service offers. */
export function addCatalogRoutes(app: FastifyInstance, { judges, quota }: Service): void {
  route(app, {
    method: "GET",
    url: "/health",
    summary: "Whether the service is up. It calls no model",
    access: "open",
    responses: { 200: responses.health },
    handle: () => ({ status: "ok", version }),
  });

  route(app, {
    method: "GET",
    url: `${API}/providers`,
    summary: "The judges that a request may name, and what this key has used of its quota",
    responses: { 200: responses.providers },
    handle: async ({ caller }) => ({
      judges: judges.names.map((name, index) => ({
        name,
        provider: name.split(":")[0],
        default: index === 0,
      })),
      quota: {
        limit: quota.limit,
        used: await quota.used(caller.owner),
        refillsInSeconds: secondsUntilRefill(),
      },
    }),
  });

  route(app, {
    method: "GET",
    url: `${API}/criteria`,
    summary: "The preset criteria, and each mode's own",
    responses: { 200: responses.criteria },
    handle: () => ({
      criteria: listed(PRESET_CRITERIA),
      modes: MODE_NAMES.map((mode) => ({
        mode,
        defaults: MODES[mode].criteria.defaults,
        criteria: listed(MODES[mode].criteria.presets),
      })),
    }),
  });

  route(app, {
    method: "GET",
    url: `${API}/examples`,
    summary: "The example datasets",
    responses: { 200: responses.examples },
    handle: () => ({ examples: EXAMPLES, notice: LABELS_NOTICE }),
  });

  route(app, {
    method: "GET",
    url: `${API}/examples/:name`,
    summary: "An example, as a job that is ready to be sent",
    params: z.object({ name: z.string() }),
    responses: { 200: responses.exampleJob },
    async handle({ params }) {
      const example = EXAMPLES.find(({ name }) => name === params.name);
      if (!example) throw notFound("There is no such example. GET /api/v1/examples lists them.");
      return { ...example, notice: LABELS_NOTICE, job: await jobOf(example) };
    },
  });
}

function listed(presets: Record<string, string> = {}): JsonObject[] {
  return Object.entries(presets).map(([name, description]) => ({ name, description }));
}

async function jobOf(example: Example): Promise<JsonObject> {
  const path = examplePath(example);
  const suite = await readSuite(path.replace(/\.jsonl$/, ".judge.yaml"));
  const settings = Object.entries(suite).filter(([key]) => key in OPEN_KEYS);
  const rows = (await readFile(path, "utf8")).trim().split("\n").map(tryParse);
  return { name: example.name, ...Object.fromEntries(settings), rows };
}
