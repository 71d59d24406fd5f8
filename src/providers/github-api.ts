import { messageOf } from "../core/errors";
import { isObject, tryParse } from "../core/json";
import { excerpt } from "../core/text";
import { bearer, redact } from "./http";
import { directTransport, type HttpRequest } from "./transport";

const TIMEOUT_MS = 20_000;

export interface GitHubAccess {
  apiUrl: string;
  token: string;
}

/** Its message never holds the token. `status` is absent if no answer came. */
export class GitHubError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** One call. No redirect or link is followed, so the token goes to `apiUrl` alone. */
export async function callGitHub(
  { apiUrl, token }: GitHubAccess,
  method: HttpRequest["method"],
  path: string,
  body?: object,
): Promise<unknown> {
  const { status, text } = await directTransport({
    method,
    url: apiUrl.replace(/\/+$/, "") + path,
    headers: {
      accept: "application/vnd.github+json",
      "content-type": "application/json",
      "user-agent": "judgelens",
      ...bearer(token),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw new GitHubError(`GitHub did not answer (${redact(messageOf(error), token)}).`);
  });
  const reply = tryParse(text);
  if (status >= 200 && status < 300) return reply;
  const said = isObject(reply) && typeof reply.message === "string" ? reply.message : "";
  const reason = said && ` (${excerpt(redact(said, token), 200)})`;
  throw new GitHubError(`GitHub answered ${status}${reason}.`, status);
}
