import type { Code } from "../checks/code";
import { isDataName } from "../prompts/prompt-format";

/** The files around a config, by their paths from its folder. They throw for what may not be read. */
export interface ProjectFiles {
  read(path: string): Promise<string | undefined>;
  /** In alphabetical order. */
  glob(pattern: string): Promise<string[]>;
  /** Adds the hash of its file. */
  script(code: Code): Promise<Code>;
}

const USUAL_NAME = /(^|[\\/])(promptfooconfig[^\\/]*|[^\\/]*\.promptfoo\.\w+)$/i;

/** Not the suite, the baseline or the labels that are named after one. */
export function hasConfigName(name: string): boolean {
  return (
    isDataName(name) && USUAL_NAME.test(name) && !/\.(judge|baseline|labels)\.\w+$/i.test(name)
  );
}

/** A look at the text, to tell whether it is worth parsing. */
export function mayBeConfig(name: string, text: string): boolean {
  return isDataName(name) && (USUAL_NAME.test(name) || /(^|")prompts"?\s*:/m.test(text));
}

/** Whether a file whose whole content is a map with these keys is a promptfoo config. */
export function isConfig(name: string, keys: string[]): boolean {
  const hasTests = keys.includes("tests") || keys.includes("scenarios");
  if (!isDataName(name)) return false;
  if (!keys.includes("prompts")) return USUAL_NAME.test(name) && hasTests;
  return USUAL_NAME.test(name) || hasTests || keys.includes("providers");
}
