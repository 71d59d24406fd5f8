import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { FileMistake, UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import { canonicalJson } from "../../core/json";
import type { Problem } from "../../core/problem";
import type { ParsedTemplate, Template } from "../../core/prompts/template";
import type { PromptFile } from "../../core/targets/variant";
import { readerBeside } from "../images/image-reader";
import { readIfThere, type ReadText } from "../plan/read-text";
import { requireInside, rootAround } from "../workspace/paths";

const UNREADABLE = "\uFFFD";
const NOT_UTF8 = "is not UTF-8, so some of its letters cannot be read. Save it as UTF-8.";

export interface PromptSource {
  /**
   * The folder that a prompt, and the files that it refers to, must stay inside. Without it the
   * prompt may lie anywhere, and those files stay in its repository, else in its folder.
   */
  root?: string;
  /** Lets an editor supply unsaved text, or git an older one. */
  readText?: ReadText;
}

export interface LoadedPrompt extends PromptFile {
  template: Template;
  /** Changes with its text, and with that of any file that it refers to. */
  fingerprint: string;
  /** Its warnings, each with its place. */
  notices: string[];
}

export interface InspectedPrompt extends ParsedTemplate {
  /** The text of each file that it refers to, by the path that it gives. */
  references: Map<string, string>;
}

/** Throws a `UserError` that names the place of each mistake. */
export async function loadPrompt(path: string, source: PromptSource): Promise<LoadedPrompt> {
  const { root, readText = readIfThere } = source;
  if (root !== undefined) requireInside(root, path, path);
  const text = await readText(path);
  if (text === undefined) throw new UserError(`There is no prompt at ${path}. Check its path.`);
  const { template, problems, references } = await inspectPrompt(path, text, source);
  if (!template) {
    const line = problems.find(({ severity }) => severity === "error")?.line ?? 1;
    throw new FileMistake(describe(path, problems).join("\n"), { kind: "prompt", path, line });
  }
  const parts = Object.fromEntries([...references].map(([name, part]) => [name, withLf(part)]));
  const fingerprint = digest(canonicalJson([withLf(text), parts]));
  const includes = references.size > 0 ? Object.fromEntries(references) : undefined;
  const notices = describe(basename(path), problems);
  return { path, text, includes, template, fingerprint, notices };
}

/** Reads a prompt's text and the files that it refers to. It runs nothing. */
export async function inspectPrompt(
  path: string,
  text: string,
  { root = rootAround(dirname(path)), readText = readIfThere }: PromptSource,
): Promise<InspectedPrompt> {
  const references = new Map<string, string>();
  async function read(reference: string): Promise<string | undefined> {
    const target = resolve(dirname(path), reference);
    requireInside(root, target, reference);
    const content = await readText(target);
    if (content === undefined) return undefined;
    references.set(reference, content);
    if (await isMisread(target, content)) throw new UserError(`${reference} ${NOT_UTF8}`);
    return content;
  }
  if (await isMisread(path, text)) {
    const line = text.slice(0, text.indexOf(UNREADABLE)).split("\n").length;
    const message = `This prompt ${NOT_UTF8}`;
    return { problems: [{ line, severity: "error", message }], references };
  }
  const { parseTemplate } = await import("../../core/prompts/parse-template");
  const readImage = readerBeside({ path, root }, "prompt");
  return { ...(await parseTemplate(path, text, read, readImage)), references };
}

/** The files that a prompt refers to, as far as it can be read. */
export async function filesReadBy(path: string, root?: string): Promise<string[]> {
  const text = await readIfThere(path);
  if (text === undefined) return [];
  const { references } = await inspectPrompt(path, text, { root });
  return [...references.keys()].map((reference) => resolve(dirname(path), reference));
}

/** A sound file may hold the sign for an unreadable letter too, so its bytes decide. */
async function isMisread(path: string, text: string): Promise<boolean> {
  if (!text.includes(UNREADABLE)) return false;
  const bytes = await readFile(path).catch(() => undefined);
  return bytes !== undefined && !isUtf8(bytes) && !/^(fffe|feff)/.test(bytes.toString("hex", 0, 2));
}

/** A checkout's line endings do not make it another prompt. */
function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function describe(name: string, problems: Problem[]): string[] {
  return problems.map(({ line, column = 1, message }) => `${name}:${line}:${column}: ${message}`);
}
