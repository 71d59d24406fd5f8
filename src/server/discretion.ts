// What a response must not tell of the machine: its paths, its commands and its models' addresses.

import { homedir } from "node:os";
import { dirname, win32 } from "node:path";
import type { RunHeader } from "../core/runs/run";
import { isModel } from "../core/targets/variant";
import type { Service } from "./service";

/** The keys under which JudgeLens writes its own sentences. */
const SENTENCES = new Set(["message", "notices"]);

const A_PROGRAM = "(a program)";

/** Gives a text without the service's folders and addresses. */
export function placeHider({
  workspace,
  addresses,
}: Pick<Service, "workspace" | "addresses">): (text: string) => string {
  const folders = [
    workspace.place,
    workspace.store,
    workspace.root,
    dirname(__dirname),
    homedir(),
  ].filter((folder) => dirname(folder) !== folder);
  const origins = addresses.map((address) => new URL(address));
  const places = [...folders, ...origins.flatMap(({ origin, host }) => [origin, host])]
    .sort((first, second) => second.length - first.length)
    .map((place) => place.replace(/[^\w/]/g, "\\$&"));
  const pattern = new RegExp(String.raw`(?<![\w.])(?:${places.join("|")})(?!\w)[^\s'"),]*`, "g");
  return (text) => text.replace(pattern, "[hidden]");
}

export function discreetJson(value: unknown, hide: (text: string) => string): string {
  const hidden = (part: unknown): unknown => (typeof part === "string" ? hide(part) : part);
  return JSON.stringify(value, (key, part: unknown) => {
    if (!SENTENCES.has(key)) return part;
    return Array.isArray(part) ? part.map(hidden) : hidden(part);
  });
}

export function withTextsHidden<Data>(data: Data, hide: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_key, part: unknown) =>
    typeof part === "string" ? hide(part) : part,
  ) as Data;
}

/** It takes both kinds of slash. */
export function fileName(path: string): string {
  return win32.basename(path);
}

/** For a run that the command or the editor made in the same store. */
export function discreetParts({ dataset, suite, subject }: RunHeader): Partial<RunHeader> {
  const files = { dataset: fileName(dataset), suite: suite && fileName(suite) };
  if (!subject) return files;
  const { prompt, target, targetName, variant } = subject;
  return {
    ...files,
    subject: {
      ...subject,
      prompt: prompt && { path: fileName(prompt.path), text: prompt.text },
      target: { model: isModel(target) ? target.model : A_PROGRAM },
      targetName: targetName && discreetVariant(targetName),
      variant: variant && discreetVariant(variant),
    },
  };
}

export function discreetVariant(variant: string): string {
  return variant.replace(/\S*[/\\]/g, "");
}

export function discreetTarget(target: string): string {
  return /^(?:offline|[a-z-]+:(?!\/)\S+)$/.test(target) ? target : A_PROGRAM;
}
