// What a job in GitHub Actions is told of itself, and what it can show.
import { Buffer } from "node:buffer";
import { appendFile, readFile } from "node:fs/promises";
import { messageOf, UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import { isObject, type JsonObject, tryParse } from "../../core/json";
import type { Block } from "../../core/reports/document";
import { toMarkdown } from "../../core/reports/markdown";
import { callGitHub, type GitHubAccess, GitHubError } from "../../providers/github-api";

/** GitHub's limit is in characters. No way of counting those gives more than the bytes. */
const MOST_BYTES = 65_536;
const PAGE_SIZE = 100;
const MOST_PAGES = 100;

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

interface PullRequest extends GitHubAccess {
  /** `OWNER/NAME`. */
  repository: string;
  number: number;
}

/** Keeps one comment for each `suite`. Throws a `GitHubError` if it cannot. */
async function upsertComment(
  pull: PullRequest,
  suite: string,
  document: Block[],
): Promise<"created" | "updated"> {
  const marker = `<!-- judgelens-gate 1 ${digest(suite)} -->`;
  const body = `${marker}\n\n${toMarkdown(document, MOST_BYTES - marker.length - 2)}`;
  const issues = `/repos/${pull.repository}/issues`;
  const comments = `${issues}/${pull.number}/comments`;

  const id = await findOwnComment(pull, comments, marker);
  if (id !== undefined) {
    try {
      await callGitHub(pull, "PATCH", `${issues}/comments/${id}`, { body });
      return "updated";
    } catch (error) {
      // It has just been deleted, or it is another app's.
      if (!isRefusal(error)) throw error;
    }
  }
  await callGitHub(pull, "POST", comments, { body });
  return "created";
}

function isRefusal(error: unknown): boolean {
  return error instanceof GitHubError && (error.status === 403 || error.status === 404);
}

/** The newest. Anyone can copy a marker, and a token may edit others' comments: so ask who wrote it. */
async function findOwnComment(
  access: GitHubAccess,
  comments: string,
  marker: string,
): Promise<number | undefined> {
  const isOwn = await authorTest(access);
  let found: number | undefined;
  for (let page = 1; page <= MOST_PAGES; page++) {
    const listed = await callGitHub(
      access,
      "GET",
      `${comments}?per_page=${PAGE_SIZE}&page=${page}`,
    );
    if (!Array.isArray(listed)) throw new GitHubError("The answer is not a list of comments.");
    for (const { id, body, user } of listed.filter(isObject)) {
      const marked = typeof body === "string" && body.startsWith(marker);
      if (marked && typeof id === "number" && isObject(user) && isOwn(user)) found = id;
    }
    if (listed.length < PAGE_SIZE) return found;
  }
  throw new GitHubError("The pull request has too many comments to search.");
}

/** A workflow's or an app's token may not ask who it is, and writes as a bot. */
async function authorTest(access: GitHubAccess): Promise<(user: JsonObject) => boolean> {
  try {
    const self = await callGitHub(access, "GET", "/user");
    return ({ login }) => isObject(self) && login === self.login;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return ({ type }) => type === "Bot";
  }
}
