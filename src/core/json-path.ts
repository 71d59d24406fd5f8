// Paths such as `reply.choices[0].text`, into a row or into a model's answer.
import { fencedBlocks } from "./fenced-blocks";
import { asText, isObject, parseExact, tryParse } from "./json";

/** How forgiving a path is. */
export interface PathReading {
  /** The value in which to look for the next step. */
  open(value: unknown): unknown;
  keyNamed(name: string, keys: string[]): string | undefined;
}

const EXACT: PathReading = {
  open: (value) => value,
  keyNamed: (name, keys) => (keys.includes(name) ? name : undefined),
};

/**
 * A key may itself hold dots, as the columns of a flattened table do. `root` is the key at which the
 * path starts. Undefined where the path leads nowhere.
 */
export function followPath(
  from: unknown,
  path: string,
  reading = EXACT,
): { root: string; value: unknown } | undefined {
  const parent = reading.open(from);
  for (const [root, rest] of firstSteps(parent, path, reading)) {
    const child = childOf(parent, root);
    const value = rest === "" ? child : followPath(child, rest, reading)?.value;
    if (value !== undefined) return { root, value };
  }
  return undefined;
}

export function firstSteps(
  parent: unknown,
  path: string,
  reading: PathReading,
): [step: string, rest: string][] {
  if (Array.isArray(parent)) {
    const index = /^(?:\[(-?\d+)\]|(\d+))(?:\.|(?=\[)|$)/.exec(path);
    return index ? [[index[1] ?? index[2] ?? "", path.slice(index[0].length)]] : [];
  }
  if (!isObject(parent)) return [];
  const keys = Object.keys(parent);
  const steps: [string, string][] = [];
  for (let end = path.length; end >= 0; end--) {
    if (end < path.length && path[end] !== "." && path[end] !== "[") continue;
    const key = reading.keyNamed(path.slice(0, end), keys);
    if (key !== undefined) steps.push([key, path.slice(end).replace(/^\./, "")]);
  }
  return steps;
}

function childOf(parent: unknown, step: string): unknown {
  if (Array.isArray(parent)) return parent.at(Number(step));
  return isObject(parent) ? parent[step] : undefined;
}

/**
 * The value at a path in an answer that is JSON, as a whole or in a code fence. Keys must match
 * exactly, and numbers keep their digits. The path may start with `$`, which is the whole value.
 * A `miss` is a sentence that says why there is none.
 */
export function valueInAnswer(answer: string, path: string): { value: unknown } | { miss: string } {
  const documents = jsonIn(answer);
  if (documents.length === 0) {
    const what = answer.trim() === "" ? "empty" : "not JSON";
    return { miss: `The answer is ${what}, so it has no ${path}.` };
  }
  const steps = path.replace(/^\$(?:\.|(?=\[)|$)/, "");
  const values = documents
    .map((document) => (steps === "" ? document : followPath(document, steps)?.value))
    .filter((value) => value !== undefined);
  if (values.length === 0) return { miss: `The answer's JSON has no ${path}.` };
  if (new Set(values.map(asText)).size === 1) return { value: values[0] };
  return { miss: `The answer has several blocks of JSON, which differ at ${path}.` };
}

/** As in ```` ```json {"a": 1} ``` ````, where the fence shares a line with the JSON. */
const TIGHT_FENCE = /^```(?:json)?([^]*)```$/i;

/** Each fence that is never closed reads to the end of the answer, so their number needs a bound. */
const MOST_FENCES = 200;

function jsonIn(answer: string): unknown[] {
  const whole = read(answer) ?? read(TIGHT_FENCE.exec(answer.trim())?.[1] ?? "");
  if (whole) return [whole.value];
  if (answer.split(/`{3,}|~{3,}/, MOST_FENCES + 1).length > MOST_FENCES) return [];
  return fencedBlocks(answer.replaceAll("\r\n", "\n")).flatMap(({ 0: block }) => {
    const inner = read(block.slice(block.indexOf("\n"), block.lastIndexOf("\n")));
    return inner ? [inner.value] : [];
  });
}

function read(text: string): { value: unknown } | undefined {
  const value = tryParse(text);
  if (value === undefined) return undefined;
  try {
    return { value: parseExact(text) };
  } catch {
    // A key that is repeated has its last value, as it would in the program that reads the answer.
    return { value };
  }
}
