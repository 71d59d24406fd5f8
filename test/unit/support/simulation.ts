import pLimit from "p-limit";
import { ANY_TEXT } from "../../../src/core/judging/reply-format";
import { CallError } from "../../../src/core/models/call-error";
import { seededRandom } from "../../../src/core/stats/random";
import { Budget } from "../../../src/engine/calls/budget";
import { FallbackChain } from "../../../src/engine/calls/fallback-chain";
import { Cancellation } from "../../../src/engine/cancellation";
import { type Limit, mixedTokens, NO_LIMIT } from "./server-limits";
import { onVirtualClock } from "./virtual-clock";

export interface Scenario {
  limit?: () => Limit;
  rows?: number;
  latencyMs?: number;
  /** The standard deviation of the log of the latency. */
  spread?: number;
  /** The way to the server and back. */
  networkMs?: number;
  /** The mean of a further delay on the way there, which differs from call to call. */
  jitterMs?: number;
  /** The calls that the server works on at once, while it queues the rest. */
  workers?: number;
  /** How long a row takes, where that is not the usual time. */
  timeOf?: (row: number, now: number) => number | undefined;
  /** Each row asks a target on the same server first. */
  withTarget?: boolean;
  withFallback?: boolean;
  /** The address is one of HTTPS, as a hosted service has. */
  hosted?: boolean;
  /** When someone asks for one more row, and waits for it. */
  rejudgeAtMs?: number;
  calls?: object;
  seed?: number;
}

const CODES = { 429: "rate-limit", 503: "overloaded", 500: "server" };
const CALLS = { concurrency: 16, retries: 4, timeoutSeconds: 120, budget: {}, dailyBudget: {} };
let servers = 0;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function startServer(scenario: Scenario) {
  const { latencyMs = 100, spread = 0, networkMs = 2, workers = Infinity, seed = 1 } = scenario;
  const { jitterMs = 0 } = scenario;
  const random = seededRandom(seed);
  const limit = scenario.limit?.() ?? NO_LIMIT;
  const address = `${scenario.hosted ? "https" : "http"}://simulated-${servers++}.invalid`;
  const start = performance.now();
  const phase = 60_000 * random();
  const inTurn = pLimit(workers);
  const log = { starts: [] as number[], refusals: 0, duringHints: 0, abandoned: 0 };
  let busy = 0;
  let hintEnds = 0;

  function work(row: number, signal: AbortSignal) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const usual = latencyMs * Math.exp(spread * normal - spread ** 2 / 2);
    const ms = scenario.timeOf?.(row, performance.now() - start) ?? usual;
    return new Promise((resolve) => {
      if (signal.aborted) resolve(undefined);
      else if (ms < Infinity) setTimeout(resolve, ms);
      signal.addEventListener("abort", resolve);
    });
  }

  async function complete({ messages }, { signal }) {
    const row = Number(messages[0].content);
    log.starts.push(performance.now() - start);
    if (performance.now() < hintEnds) log.duringHints++;
    signal.addEventListener("abort", () => log.abandoned++);
    await sleep(
      networkMs * (0.4 + 0.2 * random()) + (jitterMs && -jitterMs * Math.log(1 - random())),
    );
    const now = performance.now() - start + phase;
    const refusal = limit({ now, busy, tokens: mixedTokens(row), row, random });
    if (!refusal) {
      busy++;
      await inTurn(() => work(row, signal));
      busy--;
    }
    await sleep(networkMs / 2);
    if (!refusal) return { text: "Yes." };
    log.refusals++;
    hintEnds = Math.max(hintEnds, performance.now() + (refusal.waitMs ?? 0));
    throw new CallError(CODES[refusal.status], "retry", "No.", { waitMs: refusal.waitMs });
  }

  const model = (name: string) => ({
    name,
    endpoint: `${address} ${name}`,
    identity: name,
    paid: false,
    complete,
  });
  return { log, model };
}

/** Takes rows through the engine's real limiter, retries and fallbacks, to a simulated server. */
export function simulate(scenario: Scenario) {
  const { rows = 300, seed = 1, withTarget, withFallback, rejudgeAtMs } = scenario;
  return onVirtualClock(seed + 1000, async () => {
    const start = performance.now();
    const { log, model } = startServer(scenario);
    const calls = { ...CALLS, prices: {}, ...scenario.calls };
    const cancellation = new Cancellation();
    const environment = { calls, cancellation, budget: new Budget(calls, cancellation, {}) };
    const spares = withFallback ? [startServer({}).model("spare")] : [];
    const judge = new FallbackChain("judge", [model("judge"), ...spares], environment);
    const target = new FallbackChain("target", [model("target")], environment);
    const slots = pLimit(calls.concurrency);
    const reasons = new Set<string>();
    /** As recorded, for each reply. */
    const latencies: (number | undefined)[] = [];

    async function ask(chain: FallbackChain, row: number) {
      const request = {
        messages: [{ role: "user" as const, content: String(row).padEnd(4 * mixedTokens(row)) }],
      };
      const { result, attempts } = await chain.ask({ request, format: ANY_TEXT });
      if (result.kind === "reply") latencies.push(attempts.at(-1).latencyMs);
      return result.kind;
    }
    async function evaluate(row: number) {
      const output = withTarget ? await ask(target, row) : "reply";
      return output === "reply" ? ask(judge, row) : output;
    }
    async function rejudge(atMs: number) {
      await sleep(atMs);
      await ask(
        new FallbackChain("judge", [model("judge")], { ...environment, urgent: true }),
        rows,
      );
      return performance.now() - start - atMs;
    }
    function watch() {
      reasons.add((judge.slowdown ?? target.slowdown)?.reason);
      setTimeout(watch, Math.max(500, (performance.now() - start) / 20));
    }

    watch();
    const rejudged = rejudgeAtMs === undefined ? undefined : rejudge(rejudgeAtMs);
    const kinds = await Promise.all(Array.from({ length: rows }, (_, row) => slots(evaluate, row)));
    const seconds = (performance.now() - start) / 1000;
    const count = (kind: string) => kinds.filter((one) => one === kind).length;
    reasons.delete(undefined);
    return {
      ...log,
      seconds,
      latencies,
      answered: count("reply"),
      errors: count("error"),
      fault: cancellation.fault,
      reasons: [...reasons],
      rejudgeMs: await rejudged,
    };
  });
}
