import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "dotenv";
import { type Connection, environmentKey, type KeyNeed, Workspace } from "../app";
import { decodeText } from "../core/decode-text";
import { codeOf, messageOf, UserError } from "../core/errors";
import type { ModelSpec } from "../core/models/model";
import { needsNoJudge } from "../core/suite/resolve-judges";
import type { Suite } from "../core/suite/schema";
import type { RunFlags } from "./flags/run-flags";
import { tell, tellOnce } from "./output/terminal";

type ApprovalFlags = Pick<RunFlags, "baseUrl" | "targetBaseUrl" | "allowOrigin">;

/** Takes keys from the environment or `.env`. It warns, and goes on, where a key may not be needed. */
export function connectionFor(flags: ApprovalFlags, judge: Pick<ModelSpec, "model">): Connection {
  return {
    // eslint-disable-next-line @typescript-eslint/require-await -- a missing key must reject, not throw
    async key(need, spec) {
      // A bare origin was approved with the judge in mind, and not for a fallback's other provider.
      const implied = judge.model.startsWith(`${need.provider}:`) ? need.variable : undefined;
      const { key, variable, expected } = environmentKey(need, spec, {
        approves: (name) => approvals(flags, need).some((one) => allows(one, implied, name, need)),
        read: (name) => findKey(name)?.key,
      });
      if (key) return key;
      if (!findKey(variable)) {
        if (!expected) return undefined;
        throw new UserError(
          `${spec.model} needs a key. Set ${variable}, in the environment or in .env.`,
        );
      }

      const withheld =
        `${variable} is not sent to ${need.origin}, as only the suite asks for that. ` +
        `If you trust it, add --allow-origin ${variable === implied ? "" : `${variable}=`}${need.origin}`;
      if (need.required) throw new UserError(withheld);
      tellOnce(withheld);
      return undefined;
    },
  };
}

/** An address that the user typed needs no other approval. */
function approvals(
  { baseUrl, targetBaseUrl, allowOrigin }: ApprovalFlags,
  need: KeyNeed,
): string[] {
  const ofTarget = need.ofTarget && targetBaseUrl ? `${need.variable}=${targetBaseUrl}` : [];
  return [baseUrl ?? [], allowOrigin ?? [], ofTarget].flat();
}

/** `ORIGIN` approves the implied variable, and `VARIABLE=ORIGIN` that one alone. */
function allows(
  approval: string,
  implied: string | undefined,
  variable: string,
  { origin }: KeyNeed,
): boolean {
  const [, named = implied, address = ""] = /^(?:(\w+)=)?(.*)$/.exec(approval) ?? [];
  return named === variable && URL.canParse(address) && new URL(address).origin === origin;
}

interface KeyFile {
  path: string;
  variables: Map<string, string>;
}

let files: KeyFile[] | undefined;

/**
 * A key, and its source: `environment` or the path of a `.env` file. Those files belong to the
 * workspace, so they never enter `process.env`, where they could set an address or an approval.
 */
export function findKey(variable: string): { key: string; source: string } | undefined {
  const own = Object.hasOwn(process.env, variable) && process.env[variable]?.trim();
  if (own) return { key: own, source: "environment" };

  const nearest = resolve(".env");
  files ??= [...new Set([nearest, join(Workspace.around(nearest).root, ".env")])].map(readKeyFile);
  for (const { path, variables } of files) {
    const key = variables.get(variable)?.trim();
    if (key) return { key, source: path };
  }
  return undefined;
}

function readKeyFile(path: string): KeyFile {
  try {
    const text = decodeText(readFileSync(path));
    return { path, variables: new Map(Object.entries(parse(text))) };
  } catch (error) {
    // Python's virtual environments often have this name.
    const absent = codeOf(error) === "ENOENT" || codeOf(error) === "EISDIR";
    if (!absent) tell(`Cannot read ${path} (${messageOf(error)}), so no key is taken from it.`);
    return { path, variables: new Map() };
  }
}

/** The judge for when neither a flag nor the suite names one. Says so if there is none at all. */
export function defaultJudgeFor(overrides: Suite, suite: Suite | undefined): ModelSpec | undefined {
  const model = process.env.JUDGELENS_JUDGE?.trim();
  if (model) return { model };
  if (overrides.judge ?? suite?.judge) return undefined;
  if (overrides.baseUrl)
    throw new UserError("--base-url needs a judge: add --judge PROVIDER:MODEL.");
  if (needsNoJudge(suite, overrides)) return undefined;
  tell(
    "No judge is named, so the offline heuristic is used. See judgelens providers, and --judge.",
  );
  return undefined;
}
