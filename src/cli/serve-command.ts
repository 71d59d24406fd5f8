// The entry of a bundle of its own, so that no other command loads the service.

import { once } from "node:events";
import { onTeamNotice } from "../app/team";
import { UserError } from "../core/errors";
import { hidePasswords } from "../core/passwords";
import { Keys } from "../server/keys";
import { serve } from "../server/serve";
import { EXIT, type ExitCode } from "./exit-codes";
import { commaList } from "./flag-values";
import { interruption } from "./run-steps";
import type { ServeFlags } from "./serve-program";
import { judgesFrom } from "./service-judges";
import { print, tell } from "./terminal";

export async function serveCommand(flags: ServeFlags): Promise<ExitCode> {
  onTeamNotice(tell);
  try {
    const interrupted = once(interruption(), "abort");
    const keys = new Keys(keysIn("JUDGELENS_API_KEYS"), keysIn("JUDGELENS_ADMIN_KEYS"));
    const { host, port } = flags;
    const serving = await serve({ ...(await judgesFrom(flags)), host, port, keys, limits: flags });
    // The service outlives whatever reads its log.
    process.stderr.on("error", () => undefined);
    print(`JudgeLens is listening on ${serving.address}`);
    await interrupted;
    await serving.close();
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
