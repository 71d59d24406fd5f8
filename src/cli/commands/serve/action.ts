// The entry of a bundle of its own, so that no other command loads the service.

import { once } from "node:events";
import { onTeamNotice } from "../../../app";
import { UserError } from "../../../core/errors";
import { hidePasswords } from "../../../core/passwords";
import { Keys } from "../../../server/keys";
import { logEvent } from "../../../server/log";
import { serve } from "../../../server/serve";
import { EXIT, type ExitCode } from "../../exit-codes";
import { commaList } from "../../flags/values";
import { print, tell } from "../../output/terminal";
import { interruption } from "../../perform";
import type { ServeFlags, WorkerFlags } from "./command";
import { judgesFrom } from "./judges";
import { workUntilInterrupted } from "./worker";

export function serveCommand(flags: ServeFlags): Promise<ExitCode> {
  return exitCodeOf(() => serveUntilInterrupted(flags));
}

export function workerCommand(flags: WorkerFlags): Promise<ExitCode> {
  return exitCodeOf(() => workUntilInterrupted(flags));
}

async function serveUntilInterrupted(flags: ServeFlags): Promise<void> {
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

async function exitCodeOf(command: () => Promise<void>): Promise<ExitCode> {
  onTeamNotice((notice) => logEvent({ notice }));
  try {
    await command();
    return EXIT.done;
  } catch (error) {
    // The command's own bundle has another copy of this class.
    if (!(error instanceof UserError)) throw error;
    tell(hidePasswords(error.message));
    return EXIT.usage;
  }
}

function keysIn(variable: string): string[] {
  return commaList(process.env[variable] ?? "");
}
