import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "dotenv";
import { Workspace } from "../app";
import { decodeText } from "../core/decode-text";
import { codeOf, messageOf } from "../core/errors";
import { tell } from "./output/terminal";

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
