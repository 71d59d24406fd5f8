// The projects that promptfoo and JudgeLens both run, and the one server that answers them.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "../../../src/core/json";
import type { JudgeRequest, ModelServer, Respond } from "../../harness/model-server";
import { PROJECT_ROOT } from "../../harness/project";

export const FOLDER = join(PROJECT_ROOT, "test/fixtures/promptfoo");
export const PROJECTS = readdirSync(FOLDER);

/** What a tool did with a project, in an order that does not depend on the tool. */
export interface Observed {
  /** The whole body of each different request to a target. */
  requests: unknown[];
  tests: ObservedTest[];
}

export interface ObservedTest {
  verdict: "pass" | "fail" | "error";
  output?: string;
  /** Of a test that passes, to three places. */
  score?: number;
}

export function configOf(project: string): string {
  const name = readdirSync(join(FOLDER, project)).find((file) =>
    file.startsWith("promptfooconfig"),
  );
  return join(FOLDER, project, name ?? "");
}

/** These send every provider in the projects to the server. */
export function addressesOf({ baseUrl }: ModelServer): Record<string, string> {
  const { origin } = new URL(baseUrl);
  return { OPENAI_BASE_URL: baseUrl, ANTHROPIC_BASE_URL: origin, SERVER_URL: origin };
}

export function observed({ requests }: ModelServer, tests: ObservedTest[]): Observed {
  const ofTargets = requests.filter(({ body }) => body.model !== "judge" && !("input" in body));
  const bodies = new Set(ofTargets.map(({ body }) => canonicalJson(inPlainForm(body))));
  const rows = tests.map(({ verdict, output, score = 0 }) => ({
    verdict,
    output: verdict === "error" ? undefined : output,
    score: verdict === "pass" ? Number(score.toFixed(3)) : undefined,
  }));
  const inOrder = (texts: string[]) => texts.sort().map((text) => JSON.parse(text));
  return { requests: inOrder([...bodies]), tests: inOrder(rows.map(canonicalJson)) };
}

/** Anthropic's API takes one text part as it takes a string, and does not stream unless asked. */
function inPlainForm({ stream, messages, ...rest }: JudgeRequest["body"]): object {
  const plain = messages?.map((message) => {
    const [part, other] = [message.content].flat() as { text?: string }[];
    return { ...message, content: other ? message.content : (part.text ?? part) };
  });
  return { ...rest, messages: plain, stream: stream || undefined };
}

/** A target says what follows SAY, or else repeats the question. */
export const scripted: Respond = (request) => {
  const { url, body } = request;
  if (url.endsWith("/service")) return { body: { replies: [{ text: `Got ${body.query}` }] } };
  if (url.endsWith("/embeddings")) return { body: embeddings([body.input].flat().map(String)) };
  if (body.model === "judge") return JSON.stringify(grade(request));
  const parts: unknown[] = [body.messages?.at(-1)?.content].flat();
  const asked = parts.map((part) => (part as { text?: string }).text ?? part).join("");
  const text = asked.split("SAY ")[1] ?? `You said: ${asked}`;
  if (!url.endsWith("/messages")) return text;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const content = [{ type: "text", text }];
  return { body: { type: "message", role: "assistant", content, stop_reason: "end_turn", usage } };
};

/** "Mentions WORD" is met by an answer that has the word, in either tool's request. */
function grade({ body }: JudgeRequest): object {
  const asked = body.messages?.at(-1)?.content ?? "";
  const [, answer = ""] =
    /<Output>([^]*?)<\/Output>/.exec(asked) ?? /<<<ANSWER .*\n([^]*?)<<<END/.exec(asked) ?? [];
  const isMet = (text: string) =>
    answer.includes(/Mentions (\w+)/.exec(text)?.[1] ?? "") !== text.includes("does not meet");
  const statements = [...asked.matchAll(/<<<STATEMENT "(.*?)".*\n(.*)/g)];
  if (statements.length > 0)
    return {
      statements: statements.map(([, id, text]) => ({ id, reason: "Read.", met: isMet(text) })),
    };
  const pass = isMet(asked);
  return { reason: "Read.", pass, score: Number(pass) };
}

/** A text's vector counts its letters. */
function embeddings(texts: string[]): object {
  const data = texts.map((text, index) => ({
    index,
    embedding: [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => text.split(letter).length - 1),
  }));
  return { data, usage: { prompt_tokens: 1, total_tokens: 1 } };
}
