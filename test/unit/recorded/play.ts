import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { manifest } from "../../harness/project";
import { scratchFolder } from "../../harness/scratch";
import { cacheKeys, type Identity } from "./cache-keys";
import { type Received, startServer } from "./server";

/** In files and steps, $SERVER is the server's origin. In steps, $RUN1 is the first run seen. */
export interface Scenario {
  files: Record<string, string>;
  /** Command lines, in one folder and one store, or files to replace between them. */
  steps: (string | Record<string, string>)[];
  /** With these, the requests and the cache keys are recorded. Without, the JSON that is printed. */
  models?: Identity[];
}

const KEY_VARIABLES = ["OPENAI", "OPENAI_COMPATIBLE", "AZURE_OPENAI", "ANTHROPIC", "GEMINI", "GROQ"]
  .map((provider) => `${provider}_API_KEY`)
  .concat("SHOP_KEY");
const RUN_ID = /\d{8}-\d{6}-[\da-f]{7}/g;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
/** Times, the sizes of files that hold times, and versions. */
const VARYING = ["durationMs", "latencyMs", "targetLatencyMs", "bytes", "node", "judgelens"];
/** These hash the judge's address, and so its port. */
const ADDRESSED = ["fingerprint", "judgeFingerprint"];
/** Node's HTTP client adds these. */
const TRANSPORT_HEADERS = ["host", "connection", "content-length"];

export function environmentFor(origin: string): Record<string, string> {
  return {
    ...Object.fromEntries(KEY_VARIABLES.map((name) => [name, `secret-${name}`])),
    JUDGELENS_ALLOWED_ORIGINS: KEY_VARIABLES.map((name) => `${name}=${origin}`).join(),
    JUDGELENS_STORE: "store",
    OLLAMA_HOST: origin,
  };
}

export function wordsOf(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

/** What the built command does in a scenario, as entries that are the same on every machine. */
export async function play({ files, steps, models }: Scenario): Promise<object[]> {
  const server = await startServer();
  const { origin, received } = server;
  const cwd = scratchFolder();
  const runs: string[] = [];
  const entries: object[] = [];
  const filled = (text: string) =>
    text.replaceAll("$SERVER", origin).replace(/\$RUN(\d+)/g, (_, number) => runs[number - 1]);
  try {
    for (const step of [files, ...steps]) {
      if (typeof step !== "string") {
        for (const [name, text] of Object.entries(step))
          writeFileSync(join(cwd, name), filled(text));
        continue;
      }
      const before = received.length;
      const env = environmentFor(origin);
      const { code, stdout } = await judgelens(wordsOf(filled(step)), { cwd, env });
      const sent = received.slice(before);
      entries.push({ step, code, calls: sent.length });
      if (models) entries.push(...requestsOf(sent));
      else if (step.includes("--json")) entries.push({ json: steady(stdout, origin, cwd, runs) });
    }
    if (models) entries.push({ keys: cacheKeys(join(cwd, "store"), origin, models, received) });
    return entries;
  } finally {
    server.close();
  }
}

/** Sorted, as calls that are made together arrive in any order. */
function requestsOf(sent: Received[]): object[] {
  const texts = sent.map(({ method, path, headers, body }) => {
    const lines = Object.entries(headers)
      .filter(([name]) => !TRANSPORT_HEADERS.includes(name))
      .map(([name, value]) => `${name}: ${value}`)
      .map((line) => line.replace("secret-", "$").replace(manifest.version, "$VERSION"));
    return JSON.stringify({ request: `${method} ${path}`, headers: lines.sort().join("; "), body });
  });
  return [...new Set(texts)]
    .sort()
    .map((text) => ({ ...JSON.parse(text), times: texts.filter((same) => same === text).length }));
}

function steady(stdout: string, origin: string, cwd: string, runs: string[]): unknown {
  if (stdout === "") return null;
  const numbered = (id: string) => `$RUN${runs.indexOf(id) + 1 || runs.push(id)}`;
  return JSON.parse(stdout.replace(RUN_ID, numbered), function (key, value) {
    if (ADDRESSED.includes(key) && /:/.test(this.judge)) return `$${typeof value}`;
    if (VARYING.includes(key) && value !== null) return `$${typeof value}`;
    if (key === "size") return Object.keys(value);
    if (typeof value !== "string") return value;
    const text = value.replaceAll(origin, "$SERVER").replace(TIME, "$TIME");
    return text.includes(cwd) ? text.replaceAll(cwd, "$FOLDER").replaceAll("\\", "/") : text;
  });
}
