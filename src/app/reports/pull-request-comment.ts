import { digest } from "../../core/hash";
import { isObject, type JsonObject } from "../../core/json";
import type { Block } from "../../core/reports/document";
import { toMarkdown } from "../../core/reports/markdown";
import { callGitHub, type GitHubAccess, GitHubError } from "../../providers/github-api";

/** GitHub's limit is in characters. No way of counting those gives more than the bytes. */
const MOST_BYTES = 65_536;
const PAGE_SIZE = 100;
const MOST_PAGES = 100;

interface PullRequest extends GitHubAccess {
  /** `OWNER/NAME`. */
  repository: string;
  number: number;
}

/** Keeps one comment for each `suite`. Throws a `GitHubError` if it cannot. */
export async function upsertComment(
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

export function isRefusal(error: unknown): boolean {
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
