// A suite's script checks, from their paths to the code that a run records and may call.
import { dirname, resolve } from "node:path";
import type { Check } from "../../core/checks/check";
import type { RunCode } from "../../core/checks/code";
import { versionKey } from "../../core/custom/versions";
import type { SuiteLayers } from "../../core/suite/resolve";
import type { JudgingSettings } from "../../core/suite/settings";
import { readCode } from "./read-code";

/** The hash of each script's text, by its path as the suite has it. */
export type ScriptHashes = Map<string, string | undefined>;

/** A suite's paths are from the suite, and those of a program's options from its own folder. */
export function scriptFolder({ overrides }: SuiteLayers, suitePath: string | undefined): string {
  return resolve(overrides?.checks || suitePath === undefined ? "." : dirname(suitePath));
}

/** Throws a `UserError` for a script that cannot be read. */
export async function readScripts(checks: Check[] = [], folder: string): Promise<ScriptHashes> {
  const hashes: ScriptHashes = new Map();
  for (const check of checks) {
    if (check.type !== "script" || hashes.has(check.code.file)) continue;
    hashes.set(check.code.file, (await readCode(check.code, folder)).hash);
  }
  return hashes;
}

/** Notes each script's hash, which makes its text part of the run's and the baseline's identity. */
export function withScripts(settings: JudgingSettings, hashes: ScriptHashes): JudgingSettings {
  if (hashes.size === 0) return settings;
  const custom = { ...settings.custom };
  for (const [file, hash = ""] of hashes) custom[versionKey("script", file)] = hash;
  const checks = settings.checks?.map((check) =>
    check.type === "script"
      ? { ...check, code: { ...check.code, hash: hashes.get(check.code.file) } }
      : check,
  );
  return { ...settings, checks, custom };
}

/** The settings with their scripts read, and the code that they hold, if any. */
export async function planScripts(
  given: JudgingSettings,
  folder: string,
): Promise<{ settings: JudgingSettings; code: RunCode | undefined }> {
  const settings = withScripts(given, await readScripts(given.checks, folder));
  const functions = (settings.checks ?? []).flatMap((check) =>
    check.type === "script" ? check.code : [],
  );
  return { settings, code: functions.length > 0 ? { folder, functions } : undefined };
}
