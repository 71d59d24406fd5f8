// What a job in GitHub Actions is told of itself, and what it can show.
import { Buffer } from "node:buffer";
import { appendFile, readFile } from "node:fs/promises";
import { messageOf, UserError } from "../../core/errors";
import { isObject, tryParse } from "../../core/json";
import type { Block } from "../../core/reports/document";
import { toMarkdown } from "../../core/reports/markdown";
import { redact } from "../../providers/http";
import { isRefusal, upsertComment } from "./pull-request-comment";

type Environment = Record<string, string | undefined>;

/** GitHub drops a step's whole summary if it is larger. */
const MOST_SUMMARY_BYTES = 1024 * 1024;
const LEAST_SUMMARY_BYTES = 1024;

export function tokenIn({ GITHUB_TOKEN = "", GH_TOKEN = "" }: Environment): string {
  return GITHUB_TOKEN.trim() || GH_TOKEN.trim();
}

export async function appendStepSummary(document: Block[], env: Environment): Promise<void> {
  const path = env.GITHUB_STEP_SUMMARY;
  if (!path) throw new UserError("GITHUB_STEP_SUMMARY is not set. Use --github in GitHub Actions.");
  const earlier = await readFile(path).catch(() => Buffer.alloc(0));
  const gap = earlier.length > 0 ? "\n\n" : "";
  const room = MOST_SUMMARY_BYTES - earlier.length - gap.length;
  if (room < LEAST_SUMMARY_BYTES) throw new UserError("It is full. Give the gate its own step.");
  await appendFile(path, gap + toMarkdown(document, room));
}

/** Undefined if the job is not for a pull request. */
export async function commentOnPullRequest(
  suite: string,
  document: Block[],
  env: Environment,
): Promise<"created" | "updated" | undefined> {
  const number = await pullRequestNumber(env);
  if (number === undefined) return undefined;
  const { GITHUB_API_URL: apiUrl, GITHUB_REPOSITORY: repository } = env;
  const token = tokenIn(env);
  if (!token) throw new UserError("GITHUB_TOKEN is not set. Add it to the step's env.");
  if (!apiUrl || !repository) {
    throw new UserError("Set GITHUB_API_URL and GITHUB_REPOSITORY, as GitHub Actions does.");
  }
  try {
    return await upsertComment({ apiUrl, token, repository, number }, suite, document);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    throw new UserError(
      `${messageOf(error)} The job needs "pull-requests: write", which one from a fork never gets.`,
    );
  }
}

async function pullRequestNumber(env: Environment): Promise<number | undefined> {
  const { GITHUB_EVENT_PATH: path, GITHUB_REF: ref = "" } = env;
  const event = path && tryParse(await readFile(path, "utf8").catch(() => ""));
  const pull = isObject(event) ? event.pull_request : undefined;
  if (isObject(pull) && typeof pull.number === "number") return pull.number;
  const [, digits] = /^refs\/pull\/(\d+)\//.exec(ref) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/** A target's program inherits the job's token, and may echo it in an error. */
export function withoutToken<Data extends object>(data: Data, token: string): Data {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) =>
    typeof value === "string" && token && value.includes(token) ? redact(value, token) : value,
  ) as Data;
}
