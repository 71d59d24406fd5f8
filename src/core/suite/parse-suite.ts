import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { readCheck } from "../checks/read-check";
import { hasSchema, schemaFaults } from "../checks/schema-faults";
import { noBreakSpaceCure } from "../datasets/formats/no-break-space";
import { messageOf } from "../errors";
import { isObject } from "../json";
import type { Problem } from "../problem";
import { accessorOf, checkSuite } from "./check-suite";
import type { Suite, SuiteMistake } from "./schema";

type Span = [start: number, end: number];

export type SuiteProblem = Problem & Pick<SuiteMistake, "replacement">;

interface ParsedSuite {
  suite: Suite | undefined;
  problems: SuiteProblem[];
}

/** Like `parseSuite`, but also tries the checks' JSON Schemas, for which it loads a library. */
export async function parseWholeSuite(text: string): Promise<ParsedSuite> {
  const parsed = parseSuite(text);
  const checks = parsed.suite?.checks?.map(readCheck);
  const faults = hasSchema(checks) ? await schemaFaults(checks) : [];
  if (faults.length === 0) return parsed;
  return parseSuite(
    text,
    faults.map(({ index, fault }) => ({ path: ["checks", index], message: `${fault}.` })),
  );
}

/** Gives a suite, or the mistakes that stand in its way, each at its place. */
export function parseSuite(text: string, known: SuiteMistake[] = []): ParsedSuite {
  const { value, problems } = parseChecked(text, "A suite", (data) => {
    const { suite, mistakes } = known.length > 0 ? { mistakes: known } : checkSuite(data);
    return { value: suite, mistakes };
  });
  return { suite: value, problems };
}

/** Reads YAML, and gives each mistake that `check` finds its place. `whole` is what a message calls the file. */
export function parseChecked<Value>(
  text: string,
  whole: string,
  check: (data: unknown) => { value?: Value; mistakes: SuiteMistake[] },
): { value?: Value; problems: SuiteProblem[] } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });

  function problemAt([start, end]: Span, message: string): Problem {
    const from = lineCounter.linePos(start);
    const to = lineCounter.linePos(end);
    const place = { line: from.line, column: from.col, endLine: to.line, endColumn: to.col };
    return { ...place, severity: "error", message };
  }

  const cure = document.errors.length > 0 ? noBreakSpaceCure(text) : undefined;
  const syntax = document.errors.map(({ pos, message }) =>
    problemAt(pos, `This is not valid YAML: ${message}. ${cure ?? ""}`.trim()),
  );
  if (syntax.length > 0) return { problems: syntax };

  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    const problem = problemAt([0, 0], `This is not valid YAML: ${messageOf(error)}.`);
    return { problems: [problem] };
  }
  const { value, mistakes } = check(data);
  const problems = mistakes.map((mistake) => ({
    ...problemAt(spanOf(document, mistake), `${nameOf(mistake.path, whole)} ${mistake.message}`),
    ...(mistake.replacement !== undefined && { replacement: mistake.replacement }),
  }));
  return { value, problems: problems.sort((first, second) => first.line - second.line) };
}

/** A half-typed suite, without the top-level keys that have a mistake. */
export function soundPartOf(text: string): Suite {
  let data: unknown;
  try {
    data = parseDocument(text, { logLevel: "silent" }).toJS();
  } catch {
    return {};
  }
  for (let entries = isObject(data) ? Object.entries(data) : []; ;) {
    const { suite, mistakes } = checkSuite(Object.fromEntries(entries));
    const sound = entries.filter(([key]) => !mistakes.some(({ path }) => path[0] === key));
    if (sound.length === entries.length) return suite ?? {};
    entries = sound;
  }
}

function nameOf(path: PropertyKey[], whole: string): string {
  if (path.length === 0) return whole;
  return accessorOf(path).slice(1);
}

/** The value if it is written, else its key, else the nearest thing that holds it. */
function spanOf(document: Document, { path, unknownKey }: SuiteMistake): Span {
  if (path.length === 0) return [0, 0];
  const parentPath = path.slice(0, -1);
  const parent = document.getIn(parentPath, true);
  const key = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === path.at(-1))?.key
    : undefined;
  const value = unknownKey ? undefined : document.getIn(path, true);
  for (const node of [value, key]) {
    if (isNode(node) && node.range && node.range[0] < node.range[1]) {
      return [node.range[0], node.range[1]];
    }
  }
  return spanOf(document, { path: parentPath, message: "" });
}
