import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { scores, startModelServer } from "../harness/model-server";
import { type Answer, rowsAbout, startService } from "../harness/service";

const MAX_REQUESTS = 16;
const MAX_JOBS = 4;
const OVERLOAD = 5;
const SECONDS = 120;
const LATENCY_MS = 100;
const JOB_ROWS = 20;
const MOST_GROWTH = 1.1;

async function megabytesOf(pid: number | undefined): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)]);
  return Number(stdout) / 1024;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export default async function () {
  console.log(
    `\n${OVERLOAD * MAX_REQUESTS} clients on ${MAX_REQUESTS} places, and ` +
      `${OVERLOAD * MAX_JOBS} on a queue of ${MAX_JOBS} jobs, for ${SECONDS} s`,
  );
  const model = await startModelServer(async (request) => {
    await sleep(LATENCY_MS);
    return scores(request, 8);
  });
  const capacity = ["--max-requests", `${MAX_REQUESTS}`, "--max-jobs", `${MAX_JOBS}`];
  const unlimited = ["--rate-limit", "1000000", "--call-quota", "1000000"];
  const service = await startService(model, [...capacity, ...unlimited]);

  const end = performance.now() + SECONDS * 1000;
  const tally = { evaluated: 0, shed: 0, other: 0, unhealthy: 0 };
  const accepted: string[] = [];
  const memory: number[] = [];
  let sent = 0;

  /** A client that is refused does not heed Retry-After, and keeps its share of the load. */
  async function client(send: (topic: string) => Promise<Answer>): Promise<void> {
    while (performance.now() < end) {
      const answer = await send(`Topic ${sent++}`).catch(() => undefined);
      if (answer?.status === 200 && answer.json.summary.scored === 1) tally.evaluated++;
      else if (answer?.status === 202) accepted.push(answer.json.id);
      else {
        tally[answer?.status === 503 && answer.headers["retry-after"] ? "shed" : "other"]++;
        await sleep(LATENCY_MS);
      }
    }
  }
  async function watch(): Promise<void> {
    while (performance.now() < end) {
      if ((await service.call("/health")).status !== 200) tally.unhealthy++;
      memory.push(await megabytesOf(service.pid));
      await sleep(500);
    }
  }
  const evaluate = (topic: string) =>
    service.call("evaluate/pointwise", { body: rowsAbout(topic, 1)[0] });
  const submit = (topic: string) =>
    service.call("jobs", { body: { rows: rowsAbout(topic, JOB_ROWS) } });

  let whole = 0;
  try {
    await Promise.all([
      watch(),
      ...Array.from({ length: OVERLOAD * MAX_REQUESTS }, () => client(evaluate)),
      ...Array.from({ length: OVERLOAD * MAX_JOBS }, () => client(submit)),
    ]);
    for (const id of accepted) if ((await service.ended(id)).summary?.scored === JOB_ROWS) whole++;
  } finally {
    await service.stop();
    await model.close();
  }

  const quarters = [0, 1, 2, 3].map((n) =>
    median(memory.slice((n * memory.length) / 4, ((n + 1) * memory.length) / 4)),
  );
  // The first quarter is the heap's warming up.
  const growth = quarters[3] / quarters[1];
  const stayedUp = tally.other + tally.unhealthy === 0 && tally.evaluated > 0;
  const lostNone = accepted.length > 0 && whole === accepted.length;
  const met = tally.shed > 0 && stayedUp && lostNone && growth <= MOST_GROWTH;
  console.log(
    `  ${sent} requests: ${tally.evaluated} evaluated, ${tally.shed} shed, ${tally.other} failed\n` +
      `  ${whole} of ${accepted.length} accepted jobs complete; ${tally.unhealthy} failed health checks\n` +
      `  memory by quarter: ${quarters.map(Math.round).join(", ")} MB, ${growth.toFixed(2)}× ` +
      `from the second to the last, against ${MOST_GROWTH}×: ${met ? "met" : "MISSED"}`,
  );
  return met;
}
