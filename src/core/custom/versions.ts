import { membersOf } from "../jury/members";
import type { JudgingSettings } from "../suite/settings";
import { type CustomKind, customNameIn, requireCustom } from "./registry";

/** By kind and name, as in `check polite`. */
export type CustomVersions = Record<string, string>;

export function versionKey(kind: CustomKind | "script", name: string): string {
  return `${kind} ${name}`;
}

export function isScriptKey(key: string): boolean {
  return key.startsWith(versionKey("script", ""));
}

/** Undefined for a built-in provider's model. */
export function modelVersion(model: string): string | undefined {
  const name = customNameIn(model);
  return name === undefined ? undefined : requireCustom("provider", name).version;
}

/**
 * Notes the version of each custom part, which makes it part of the run's fingerprint.
 * Throws a `UserError` for one that is not registered.
 */
export function withCustomVersions(settings: JudgingSettings): JudgingSettings {
  const custom: CustomVersions = {};
  function note(kind: CustomKind, name: string | undefined): void {
    if (name !== undefined) custom[versionKey(kind, name)] = requireCustom(kind, name).version;
  }
  for (const { model } of membersOf(settings)) note("provider", customNameIn(model));
  for (const check of settings.checks ?? []) if (check.type === "custom") note("check", check.test);
  for (const metric of settings.metrics ?? []) note("metric", customNameIn(metric));
  return Object.keys(custom).length > 0 ? { ...settings, custom } : settings;
}

/** The path of the first script that both have with different texts. */
export function changedScript(
  old: CustomVersions = {},
  now: CustomVersions = {},
): string | undefined {
  const key = Object.keys(old).find(
    (one) => isScriptKey(one) && one in now && old[one] !== now[one],
  );
  return key?.slice(versionKey("script", "").length);
}

/** The first part that both have in different versions, to follow "made with". */
export function versionDifference(
  old: CustomVersions = {},
  now: CustomVersions = {},
): string | undefined {
  const changed = Object.keys(old).find((key) => key in now && old[key] !== now[key]);
  if (changed && isScriptKey(changed)) return `another version of the ${changed}`;
  return (
    changed && `another version of the custom ${changed} (${old[changed]}, now ${now[changed]})`
  );
}
