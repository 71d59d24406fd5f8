import {
  type ListedTool,
  readToolList,
  readToolUse,
  TOOL_USE_KEYS,
  type ToolUse,
} from "../datasets/shapes/reading/tool-definitions";
import { member } from "../datasets/shapes/reading/values";
import { plainName } from "../text";
import { Mistake } from "./prompt-text";
import type { Path, Settings } from "./settings";
import type { PromptTools } from "./template";

const LISTS = ["tools", "functions"];
const KEYS = new Set([...LISTS, ...TOOL_USE_KEYS].map(plainName));

/** Whether a model's parameter is read here, and so is no parameter of its own. */
export function isAboutTools(key: string): boolean {
  return KEYS.has(plainName(key));
}

/**
 * Reads the tools at the top of the settings, and those among the model's `parameters`. A format
 * that has its own way to write them gives `own`, in place of those at the top.
 */
export function readPromptTools(
  settings: Settings,
  parameters: Path,
  own?: ListedTool[],
): PromptTools | undefined {
  const places = [[], parameters, [...parameters, "additionalProperties"]];
  const listed = places.flatMap((path) =>
    LISTS.flatMap((key) => {
      const isOwn = own !== undefined && path.length === 0 && key === "tools";
      const tools = isOwn ? own : readToolList(member(settings.map(...path), key));
      return tools.map((tool, index) => ({
        ...tool,
        place: settings.placeOf(...path, key, index),
      }));
    }),
  );
  const use: ToolUse = {};
  for (const path of places) {
    const read = readToolUse(settings.map(...path));
    if ("unreadable" in read) {
      throw new Mistake(settings.placeOf(...path), `The ${badChoice(read.unreadable)}`);
    }
    Object.assign(use, read);
  }
  return listed.length + Object.keys(use).length > 0 ? { listed, ...use } : undefined;
}

export function badChoice(written: string): string {
  return `choice of tools ${written} cannot be used. Write auto, none, required or { name: TOOL }.`;
}
