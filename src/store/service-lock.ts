import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, UserError } from "../core/errors";
import { isObject, tryParse } from "../core/json";
import { isAlive, thisWriter } from "./journal-liveness";
import { serviceFolder } from "./service-files";

const TOUCH_EVERY_MS = 5000;
const STALE_AFTER_MS = 30_000;

/** Two services on one folder would each take up the other's jobs. Gives the way to unlock. */
export function lockService(store: string): () => void {
  const path = join(serviceFolder(store, "."), "lock");
  if (isAbandoned(path)) rmSync(path, { force: true });
  try {
    writeFileSync(path, JSON.stringify(thisWriter()), { flag: "wx" });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    throw new UserError(
      `Another service is using ${store}. Stop it, or choose another --store. ` +
        `If it has just died, try again in ${STALE_AFTER_MS / 1000} s.`,
    );
  }
  const touch = (): void => void utimes(path, new Date(), new Date()).catch(() => undefined);
  const timer = setInterval(touch, TOUCH_EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    rmSync(path, { force: true });
  };
}

function isAbandoned(path: string): boolean {
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined) return false;
  if (Date.now() - touched > STALE_AFTER_MS) return true;
  const holder = tryParse(readFileSync(path, "utf8"));
  if (!isObject(holder) || holder.host !== thisWriter().host) return false;
  // In a container, the service has the same process id at every start.
  return holder.pid === process.pid || !isAlive(Number(holder.pid));
}
