import { once } from "node:events";
import { Cluster, type JudgesSetup, onTeamNotice, Worker, workspaceHere } from "../../../app";
import { OFFLINE } from "../../../core/models/model";
import { placeHider } from "../../../server/discretion";
import { Keys } from "../../../server/keys";
import { logEvent, logFault } from "../../../server/log";
import { GRACE_MS, serve } from "../../../server/serve";
import { suiteOverrides } from "../../flags/run-flags";
import { commaList } from "../../flags/values";
import { connectionFor, defaultJudgeFor } from "../../models";
import { print } from "../../output/terminal";
import { interruption } from "../../perform";
import type { JudgeFlags, ServeFlags, WorkerFlags } from "./flags";

export async function serveCommand(flags: ServeFlags): Promise<void> {
  onTeamNotice((notice) => logEvent({ notice }));
  const interrupted = once(interruption(), "abort");
  const keys = new Keys(keysIn("JUDGELENS_API_KEYS"), keysIn("JUDGELENS_ADMIN_KEYS"));
  const { host, port, work } = flags;
  const serving = await serve({
    ...(await judgesFrom(flags)),
    host,
    port,
    work,
    keys,
    limits: flags,
  });
  // The service outlives whatever reads its log.
  process.stderr.on("error", () => undefined);
  print(`JudgeLens is listening on ${serving.address}`);
  await interrupted;
  await serving.close();
}

function keysIn(variable: string): string[] {
  return commaList(process.env[variable] ?? "");
}

export async function workerCommand(flags: WorkerFlags): Promise<void> {
  onTeamNotice((notice) => logEvent({ notice }));
  const interrupted = once(interruption(), "abort");
  // The worker outlives whatever reads its log.
  process.stderr.on("error", () => undefined);
  const setup = await judgesFrom(flags);
  const cluster = await Cluster.join({ ...setup, callQuota: 0, onFault: logFault });
  const worker = new Worker(cluster, {
    leaseSeconds: flags.lease,
    hide: placeHider({ ...setup, addresses: [setup.operator.baseUrl ?? []].flat() }),
    // A fault's message may quote a row.
    onBatch: ({ fault, ...batch }) => logEvent({ ...batch, fault: fault?.code }),
  });
  print(`JudgeLens is working for ${cluster.database.label}, with ${setup.names.join(", ")}`);
  await interrupted;
  const closed = worker.close(AbortSignal.timeout(GRACE_MS));
  logEvent({ state: "stopping" });
  await closed;
  await cluster.leave();
}

/** The operator's judges, held to the same rules as the flags of `run`. */
async function judgesFrom({
  judge: named = [],
  ...flags
}: JudgeFlags): Promise<Omit<JudgesSetup, "quota">> {
  const operator = await suiteOverrides(flags);
  const [first = defaultJudgeFor(operator, undefined)?.model ?? OFFLINE, ...others] = new Set(
    named,
  );
  for (const judge of named) await suiteOverrides({ judge });
  return {
    names: [first, ...others],
    fallback: flags.fallback,
    operator: { ...operator, prices: flags.price && { [first]: flags.price } },
    connectionOf: (judge) => connectionFor(flags, judge),
    workspace: workspaceHere(flags.store),
  };
}
