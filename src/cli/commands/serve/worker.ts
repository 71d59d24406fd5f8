import { once } from "node:events";
import { Cluster, Worker } from "../../../app";
import { placeHider } from "../../../server/discretion";
import { logEvent, logFault } from "../../../server/log";
import { GRACE_MS } from "../../../server/serve";
import { print } from "../../output/terminal";
import { interruption } from "../../perform";
import type { WorkerFlags } from "./command";
import { judgesFrom } from "./judges";

export async function workUntilInterrupted(flags: WorkerFlags): Promise<void> {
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
