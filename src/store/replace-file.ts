import { renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../core/errors";

const PAUSES_MS = [10, 40, 150, 400, 900];

/** Windows refuses to rename over a file while a reader or a virus scanner has it open. */
export function isHeldOpen(error: unknown): boolean {
  return process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");
}

/** Renames `temporary` over `path`, and waits a moment for whoever holds either open. */
export async function replaceFile(temporary: string, path: string): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return renameSync(temporary, path);
    } catch (error) {
      if (!isHeldOpen(error)) throw error;
      await sleep(pause);
    }
  }
  renameSync(temporary, path);
}
