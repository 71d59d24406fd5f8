import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT_ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const OUTPUT_FOLDER = join(PROJECT_ROOT, "test", ".output");
/** An extension that gives the editor a language model. */
export const MODEL_EXTENSION = join(PROJECT_ROOT, "test", "harness", "model-extension");

export const manifest: { name: string; publisher: string; version: string } = JSON.parse(
  readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"),
);

/** The full path of a file that an npm script makes. Throws if it has not been made. */
export function builtFile(path: string, script: "build" | "package"): string {
  const file = join(PROJECT_ROOT, path);
  if (!existsSync(file)) throw new Error(`${path} is missing. Run "npm run ${script}" first.`);
  return file;
}
