// Turns the arguments of each one-off command into a dataset's row.
import { parse } from "node:path";
import { inputOrNone } from "../../../app";
import { UserError } from "../../../core/errors";
import { isObject, type JsonObject } from "../../../core/json";
import { plural } from "../../../core/runs/wording";
import type { OneOffFlags } from "./flags";
import { describeFile, STANDARD_INPUT, TextReader } from "./texts";

export type OneOffName = "grade" | "pair" | "rank" | "rag" | "agent";

export interface Given {
  files: string[];
  flags: OneOffFlags;
  read: TextReader;
  input: string | undefined;
}

const ROWS: Record<OneOffName, (given: Given) => Promise<JsonObject>> = {
  grade: gradeRow,
  pair: pairRow,
  rank: rankRow,
  rag: ragRow,
  agent: agentRow,
};

export async function readRow(
  name: OneOffName,
  files: string[],
  flags: OneOffFlags,
): Promise<JsonObject> {
  const read = new TextReader();
  const input = flags.inputFile === undefined ? flags.input : await read.text(flags.inputFile);
  const references = [...(flags.reference ?? []), ...(await read.texts(flags.referenceFile))];
  if (references.some((text) => text.trim() === "")) {
    throw new UserError("A reference is empty. Fill it in, or leave it out.");
  }
  const row = await ROWS[name]({ files, flags, read, input });
  if (references.length === 0) return row;
  return { ...row, reference: references.length === 1 ? references[0] : references };
}

async function gradeRow(given: Given): Promise<JsonObject> {
  const { flags, read } = given;
  const listed = flags.rubricFile === undefined ? "" : await read.text(flags.rubricFile);
  const rubric = [...(flags.rubric ?? []), ...listed.split(/[\r\n]/)]
    .map((statement) => statement.trim())
    .filter((statement) => statement !== "");
  const wantsRubric = (flags.rubric ?? flags.rubricFile) !== undefined;
  if (wantsRubric && rubric.length === 0) {
    throw new UserError("The rubric is empty. Write at least one statement.");
  }
  if (wantsRubric && flags.criteria) {
    throw new UserError("A rubric takes the place of --criteria. Give one or the other.");
  }
  const row = { input: inputOrNone(given.input), output: await onlyAnswer(given) };
  return wantsRubric ? { ...row, rubric } : row;
}

async function pairRow({ files, flags, read, input }: Given): Promise<JsonObject> {
  const count = [flags.outputA, flags.outputB, ...files].filter((one) => one !== undefined).length;
  if (count !== 2) {
    throw new UserError(
      `Give 2 answers, not ${count}: as files, or as --output-a and --output-b. For more, use rank.`,
    );
  }
  const texts = await read.texts(files);
  return {
    input: inputOrNone(input),
    output_a: flags.outputA ?? texts.shift(),
    output_b: flags.outputB ?? texts.shift(),
  };
}

async function rankRow({ files, flags, read, input }: Given): Promise<JsonObject> {
  const { output: typed = [] } = flags;
  const count = files.length + typed.length;
  if (count < 2) throw new UserError("Give at least 2 answers, as files or with --output.");
  const names = flags.names ?? [
    ...fileNames(files),
    ...typed.map((_, index) => `output ${index + 1}`),
  ];
  if (names.length !== count) {
    throw new UserError(`--names has ${plural(names.length, "name")} for ${count} answers.`);
  }
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice !== undefined) {
    throw new UserError(`Two answers are called "${twice}". Give each its own name with --names.`);
  }
  const texts = [...(await read.texts(files)), ...typed];
  const outputs = Object.fromEntries(names.map((name, index) => [name, texts[index]]));
  return { input: inputOrNone(input), outputs };
}

/** Without folders and extensions, where that still tells the files apart. */
function fileNames(files: string[]): string[] {
  const short = files.map((file) => (file === STANDARD_INPUT ? "stdin" : parse(file).name));
  return new Set(short).size === files.length ? short : files;
}

async function ragRow(given: Given): Promise<JsonObject> {
  const { flags, read, input } = given;
  if (!input?.trim()) throw new UserError("Give the question, with --input or --input-file.");
  if (flags.context && flags.contextFile) {
    throw new UserError(
      "The order of the passages counts, so give all with --context or all with --context-file.",
    );
  }
  const contexts = flags.context ?? (await read.texts(flags.contextFile));
  if (contexts.length === 0) {
    throw new UserError("Give each retrieved passage, with --context or --context-file.");
  }
  return { input, contexts, output: await onlyAnswer(given) };
}

async function onlyAnswer({ files, flags, read }: Given): Promise<string> {
  const [answer, ...others] = [...(flags.output ?? []), ...(await read.texts(files))];
  if (others.length > 0) {
    throw new UserError("Give one answer: a file, or --output. For several, use pair or rank.");
  }
  if (answer !== undefined) return answer;
  // An empty pipe more likely means that the command before it failed than an empty answer.
  const piped = read.hasPipe ? await read.text(STANDARD_INPUT) : "";
  if (piped.trim() !== "") return piped;
  throw new UserError("There is no answer to judge. Name its file, give --output, or pipe it in.");
}

/** The row of `judgelens agent`: a trace, and the flags that add to it or win over it. */
async function agentRow({ files, flags, read, input }: Given): Promise<JsonObject> {
  const [output, ...others] = flags.output ?? [];
  if (others.length > 0) throw new UserError("Give --output once: a trace has one final answer.");
  const json = async (file?: string): Promise<unknown> => file && read.json(file);
  const added = {
    input,
    output,
    expected_steps: flags.expect ?? (await json(flags.expectFile)),
    tools: await json(flags.toolsFile),
  };
  const file = files[0] ?? (read.hasPipe ? STANDARD_INPUT : undefined);
  if (file === undefined) {
    throw new UserError("There is no trace to judge. Name its file, or pipe it in.");
  }
  const present = Object.entries(added).filter(([, value]) => value !== undefined);
  return { ...traceFields(await read.json(file), file), ...Object.fromEntries(present) };
}

function traceFields(trace: unknown, file: string): JsonObject {
  const name = describeFile(file);
  if (isObject(trace)) return "tool" in trace ? { steps: [trace] } : trace;
  if (!Array.isArray(trace)) {
    throw new UserError(`${name} holds no trace. Give a list of steps or messages, or one row.`);
  }
  const has = (key: string): boolean => trace.some((item) => isObject(item) && key in item);
  if (has("steps") || has("messages")) {
    throw new UserError(`${name} holds several traces. Judge it with judgelens run.`);
  }
  return has("role") ? { messages: trace } : { steps: trace };
}
