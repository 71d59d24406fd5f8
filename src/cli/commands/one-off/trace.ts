import { UserError } from "../../../core/errors";
import { isObject, type JsonObject } from "../../../core/json";
import type { Given } from "./rows";
import { describeFile, STANDARD_INPUT } from "./texts";

/** The row of `judgelens agent`: a trace, and the flags that add to it or win over it. */
export async function agentRow({ files, flags, read, input }: Given): Promise<JsonObject> {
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
