import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

export const ACTIONS_BOT = { login: "github-actions[bot]", type: "Bot" };

type Answer = [status: number, body: unknown, headers?: Record<string, string>];

const REFUSED: Answer = [403, { message: "Resource not accessible by integration" }];
const NOT_FOUND: Answer = [404, { message: "Not Found" }];

/** Stands in for GitHub's API on a free loopback port, with pull request 7 of team/project. */
export async function startGitHubServer() {
  const http = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const { body } = JSON.parse((await readText(incoming)) || "{}");
    github.requests.push({ method, url, authorization: headers.authorization });
    const [status, reply, more] = github.fault ?? answer(method, new URL(url, github.url), body);
    outgoing.writeHead(status, more).end(JSON.stringify(reply));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");

  const github = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/api/v3`,
    requests: [],
    comments: [],
    /** Whose token it is. */
    user: ACTIONS_BOT,
    readOnly: false,
    /** Answers every request, if set. */
    fault: undefined as Answer | undefined,
    add(body: string, user: typeof ACTIONS_BOT) {
      github.comments.push({ id: github.comments.length + 1, body, user });
      return github.comments.at(-1);
    },
    close() {
      http.closeAllConnections();
      return new Promise((resolve) => http.close(resolve));
    },
  };

  function answer(method: string, { pathname, searchParams }: URL, body?: string): Answer {
    if (pathname === "/api/v3/user")
      return github.user.type === "Bot" ? REFUSED : [200, github.user];
    const route = `${method} ${pathname.replace("/api/v3/repos/team/project/issues/", "")}`;
    if (route === "GET 7/comments") {
      const size = Math.min(100, Number(searchParams.get("per_page") ?? 30));
      const page = Number(searchParams.get("page") ?? 1);
      return [200, github.comments.slice((page - 1) * size, page * size)];
    }
    if (github.readOnly) return REFUSED;
    if (body.length > 65_536) return [422, { message: "Validation Failed" }];
    if (route === "POST 7/comments") return [201, github.add(body, github.user)];
    const comment = github.comments.find(({ id }) => route === `PATCH comments/${id}`);
    return comment ? [200, Object.assign(comment, { body })] : NOT_FOUND;
  }

  return github;
}
