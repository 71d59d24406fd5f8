import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "../harness/model-server";
import { startService, type TestService } from "../harness/service";
import { atMost } from "./race/race";

const PROBE_GAP_MS = 10;
const LONGEST_WAIT_MS = 500;
const LONGEST_REFUSAL_MS = 1000;

const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

/** Texts of two seeds have the same words, in another order. */
const words = (count: number, seed = 1, vocabulary = 5000) =>
  many(count, (n) => `w${((n * n * seed + n * 7) % vocabulary).toString(36)}`).join(" ");

/** No call fits an expected one, and every other call fails, which is the most work to match. */
const trace = (made: number, expected: number) => ({
  steps: many(made, (n) => ({
    tool: "find",
    arguments: { n },
    error: n % 2 ? "None." : undefined,
  })),
  expected_steps: many(expected, (n) => ({ tool: "find", arguments: { n: -1 - n } })),
});

type Request = [title: string, mode: string, status: number, row: object];

/** Only the offline judge can answer rag and rubric rows without a script. */
const REQUESTS: Request[] = [
  ["8,000 steps against 8,000", "agent", 413, trace(8000, 8000)],
  [
    "ROUGE-L, 160,000 words each",
    "reference",
    413,
    { output: words(160_000, 1, 30), reference: words(160_000, 3, 30) },
  ],
  ["10,000 steps against 1,000", "agent", 200, trace(10_000, 1000)],
  [
    "ROUGE-L, 100,000 words each",
    "reference",
    200,
    { output: words(100_000), reference: words(100_000, 3) },
  ],
  [
    "1,000 checks of 900 KB",
    "pointwise",
    200,
    { output: words(180_000), checks: many(1000, (n) => ({ contains: `w${n}!` })) },
  ],
  [
    "10,000 messages",
    "pointwise",
    200,
    { input: many(10_000, (n) => ({ role: n % 2 ? "user" : "assistant", content: words(10, n) })) },
  ],
  [
    "8,000 claims, 1,000 contexts",
    "rag",
    200,
    {
      judge: "offline",
      output: many(8000, (n) => `Cat w${n}.`).join(" "),
      contexts: many(1000, (n) => `Cat ${words(150, n)}`),
    },
  ],
  [
    "1,000 statements on 900 KB",
    "rubric",
    200,
    { judge: "offline", output: words(180_000), rubric: many(1000, (n) => `Says w${n}`) },
  ],
  [
    "32 outputs, 29 MB of requests",
    "ranking",
    200,
    { input: words(5000), outputs: many(32, (n) => words(520, n + 1)) },
  ],
];

/** Sends one request, and asks for /health again and again until it is answered. */
async function send(service: TestService, [title, mode, status, row]: Request) {
  const body = JSON.stringify({
    input: "Why?",
    output: mode === "ranking" ? undefined : "So.",
    ...row,
  });
  const state = { answered: false, longestWait: 0 };
  async function probe(): Promise<void> {
    while (!state.answered) {
      const asked = performance.now();
      assert.equal((await service.call("/health")).status, 200);
      state.longestWait = Math.max(state.longestWait, performance.now() - asked);
      await sleep(PROBE_GAP_MS);
    }
  }
  const started = performance.now();
  const probing = probe();
  const answer = await service
    .call(`evaluate/${mode}`, { body })
    .finally(() => (state.answered = true));
  const ms = performance.now() - started;
  await probing;
  assert.equal(answer.status, status, `${title}: ${answer.text.slice(0, 300)}`);
  assert.equal(
    answer.json.error?.code ?? answer.json.rows[0].status,
    status === 200 ? "scored" : "too-large",
  );
  assert.doesNotMatch(answer.json.error?.message ?? "", /The body is over/);
  const figure = (value: number) => value.toFixed(0).padStart(6);
  console.log(
    `  ${title.padEnd(30)}${figure(body.length / 1000)} KB  ${status} after${figure(ms)} ms, ` +
      `/health within${figure(state.longestWait)} ms`,
  );
  return { status, ms, longestWait: state.longestWait };
}

export default async function () {
  console.log("\nHeavy requests to the service, one at a time, with /health beside them");
  const model = await startModelServer();
  const unlimited = ["--rate-limit", "1000000", "--call-quota", "1000000"];
  const service = await startService(model, ["--judge", "offline", ...unlimited]);
  try {
    // The first evaluation loads the engine.
    await service.call("evaluate/pointwise", { body: { input: "Why?", output: "So." } });
    const results = [];
    for (const request of REQUESTS) results.push(await send(service, request));
    const refusals = results.filter(({ status }) => status !== 200).map(({ ms }) => ms);
    const waits = results.map(({ longestWait }) => longestWait);
    return [
      atMost(LONGEST_REFUSAL_MS, Math.max(...refusals), " ms for the slowest refusal"),
      atMost(LONGEST_WAIT_MS, Math.max(...waits), " ms for the slowest /health"),
    ].every(Boolean);
  } finally {
    await service.stop();
    await model.close();
  }
}
