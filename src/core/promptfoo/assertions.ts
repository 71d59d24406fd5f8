// Reads a test's assertions, with their values filled from its variables.

import type { Check } from "../checks/check";
import { checkName } from "../checks/check-name";
import type { Code } from "../checks/code";
import { itemsIn, STATEMENTS, statementsOf } from "../datasets/shapes/assertions/assertion";
import { asText, isObject, type JsonObject } from "../json";
import { excerpt } from "../text";
import { type Entry, FILE, parseYaml, withoutScheme } from "./config";
import { fill } from "./nunjucks";
import { printed } from "./nunjucks-values";
import type { Assertion, Expectation } from "./test";
import { refuseTypos } from "./typos";

/** The test is an error, and the others still run. It reads on from the assertion's name. */
export class CannotRun extends Error {}

const DEFAULT_SIMILARITY = 0.75;
const DEFAULT_DISTANCE = 5;
const KEYS = [
  "type",
  "value",
  "threshold",
  "weight",
  "metric",
  "transform",
  "provider",
  "config",
  "assert",
  "rubricPrompt",
];
const CONTAINS = /^(i?)contains(-all|-any)?$/;

/** The models that assertions name for themselves. */
export interface Graders {
  graded: Entry[];
  similar: Entry[];
}

export async function readAssertion(
  entry: Entry,
  vars: JsonObject,
  graders: Graders,
): Promise<Assertion> {
  refuseTypos(entry, KEYS);
  const written = entry.at("type").text();
  if (written === undefined)
    throw entry.error("This assertion has no type. Add one, such as type: contains.");
  const metric = entry.at("metric").text();
  const label = metric && entry.filling(() => fill(metric, vars));
  const weight = entry.at("weight").number() ?? 1;
  const threshold = entry.at("threshold").number();
  if (written === "assert-set") {
    const assertions: Assertion[] = [];
    for (const member of entry.at("assert").items)
      assertions.push(await readAssertion(member, vars, graders));
    return { kind: "set", name: label ?? "assert-set", weight, threshold, assertions };
  }

  const not = written.startsWith("not-") || undefined;
  const type = written.replace(/^not-/, "");
  try {
    if (entry.at("normalizeUnicode").value)
      throw new CannotRun("has normalizeUnicode, which is not supported");
    const expectation = await expectationOf(type, entry, vars);
    const { kind } = expectation;
    if (kind === "graded" || kind === "similar") graders[kind].push(entry.at("provider"));
    if (kind === "graded") entry.refuse({ rubricPrompt: RUBRIC_PROMPT });
    const own = nameOf(expectation, type, not);
    const transform = await entry.at("transform").transform();
    return { ...expectation, name: label ? `${label} (${own})` : own, weight, not, transform };
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    throw new CannotRun(
      `${entry.place}: The assertion "${excerpt(written, 40)}" ${error.message}, so its test is an error. Change or remove it.`,
    );
  }
}

export const RUBRIC_PROMPT =
  "The judge has a prompt of its own. Remove it, and put what matters in the assertion's value.";

async function expectationOf(type: string, entry: Entry, vars: JsonObject): Promise<Expectation> {
  const threshold = entry.at("threshold").number();
  if (type === "javascript" || type === "python") {
    const code = await codeOf(type, entry.at("value"), vars);
    return { kind: "code", code, threshold, config: entry.at("config").value };
  }
  if (type === "cost" || type === "latency") {
    if (threshold === undefined) throw new CannotRun("has no threshold");
    return { kind: "check", check: { type, max: threshold } };
  }

  const value = (): Promise<unknown> => valueOf(entry.at("value"), vars);
  const opening = STATEMENTS.get(type);
  if (opening !== undefined) {
    const given = await value();
    const parts: unknown[] = type === "g-eval" && Array.isArray(given) ? given : [given];
    const texts = parts.map((part) => textOf(asText(part ?? "").trim()));
    return {
      kind: "graded",
      statements: statementsOf(opening, texts, entry.at("type").text() !== type),
    };
  }
  const [, ignoreCase, several] = CONTAINS.exec(type) ?? [];
  if (ignoreCase !== undefined) {
    const given = await value();
    const values = several ? [itemsIn(given)].flat().map(textOf) : [textOf(given)];
    const test = several === "-any" ? "containsAny" : "contains";
    return { kind: "check", check: { type: test, values, ignoreCase: ignoreCase === "i" } };
  }
  switch (type) {
    case "equals": {
      const given = await value();
      if (given === undefined) throw new CannotRun("has no value");
      if (typeof given === "object")
        return { kind: "check", check: { type: "equalsJson", value: given } };
      return { kind: type, text: printed(given) };
    }
    case "starts-with":
      return { kind: type, text: textOf(await value()) };
    case "levenshtein":
      return { kind: type, text: textOf(await value()), threshold: threshold ?? DEFAULT_DISTANCE };
    case "regex":
      return { kind: "check", check: patternOf(textOf(await value())) };
    case "is-json":
    case "contains-json": {
      const schema = await schemaOf(await value());
      return {
        kind: "check",
        check: { type: type === "is-json" ? "json" : "containsJson", schema },
      };
    }
    case "word-count": {
      const given = entry.at("value").with(await value());
      const [min, max] = ["min", "max"].map((end) =>
        (isObject(given.value) ? given.at(end) : given).number(),
      );
      if ((min ?? max) === undefined) throw new CannotRun("has no value");
      return { kind: type, min, max };
    }
    case "similar":
    case "similar:cosine": {
      const texts = [await value()].flat().map(textOf);
      return { kind: "similar", texts, threshold: threshold ?? DEFAULT_SIMILARITY };
    }
    default:
      throw new CannotRun("is not supported");
  }
}

function textOf(value: unknown): string {
  if (value === undefined || value === null || value === "") throw new CannotRun("has no value");
  if (typeof value === "object") throw new CannotRun("needs text as its value");
  return printed(value);
}

async function valueOf(entry: Entry, vars: JsonObject): Promise<unknown> {
  const { value } = entry;
  if (Array.isArray(value)) return Promise.all(value.map((_, at) => textValue(entry.at(at), vars)));
  return textValue(entry, vars);
}

async function textValue(entry: Entry, vars: JsonObject): Promise<unknown> {
  const { value } = entry;
  if (typeof value !== "string") return value;
  if (value.startsWith("package:")) throw new CannotRun("takes its value from a package");
  if (!value.startsWith(FILE))
    return entry.filling(() => fill(value, { env: entry.config.env, ...vars }));
  if (!/\.(txt|json|ya?ml)$/.test(value))
    throw new CannotRun("takes its value from a file that is not text, JSON or YAML");
  const data = await entry.data(withoutScheme(value));
  if (typeof data !== "string") return data;
  // promptfoo trims the text, unless a YAML or JSON file of tests names it.
  const { root } = entry.config;
  const isOwn = entry.file === root.file || root.at("defaultTest").value === FILE + entry.file;
  const isTrimmed = isOwn || /\.csv$/i.test(entry.file);
  return isTrimmed ? data.trim() : data;
}

function patternOf(pattern: string): Check {
  try {
    RegExp(pattern);
  } catch {
    throw new CannotRun("has a pattern that is not valid");
  }
  return { type: "regex", pattern, flags: "" };
}

async function schemaOf(value: unknown): Promise<JsonObject | undefined> {
  if (!value) return undefined;
  const schema = typeof value === "string" ? await parseYaml(value).catch(() => undefined) : value;
  if (!isObject(schema)) throw new CannotRun("has a value that is not a JSON Schema");
  const { compileSchema } = await import("../checks/compile-schema");
  const compiled = compileSchema(schema);
  if ("fault" in compiled) throw new CannotRun(`has a schema that ${compiled.fault}`);
  return schema;
}

async function codeOf(language: Code["language"], entry: Entry, vars: JsonObject): Promise<Code> {
  const script = await entry.script(textOf(entry.value), "get_assert");
  if (script) return script;
  const source = textOf(await textValue(entry, vars));
  // One line is an expression, which in JavaScript may follow declarations.
  if (language === "python")
    return entry.inline(
      language,
      PYTHON_IMPORTS + (source.includes("\n") ? source : `return ${source}`),
    );
  const text = source.trim();
  if (text.includes("\n")) return entry.inline(language, text);
  const [, declarations = "", result = text] = DECLARATIONS.exec(text.replace(/;+$/, "")) ?? [];
  return entry.inline(language, `${declarations}return ${result}`);
}

const PYTHON_IMPORTS = "import json, math\n";

/** Up to the last semicolon that stands outside a string. */
const DECLARATIONS =
  /^((?:const|let|var)\s(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[^"'`])*;)(.+)$/;

function nameOf(expectation: Expectation, type: string, not: true | undefined): string {
  const named = (rest: string): string => `${not ? "not-" : ""}${type} ${excerpt(rest, 60)}`;
  switch (expectation.kind) {
    case "check":
      return checkName({ ...expectation.check, not });
    case "equals":
    case "starts-with": {
      const test = expectation.kind === "equals" ? "equals" : "startsWith";
      return checkName({ type: test, values: [expectation.text], not });
    }
    case "word-count":
      return checkName({
        type: "length",
        min: expectation.min,
        max: expectation.max,
        unit: "words",
        not,
      });
    case "code": {
      const { code } = expectation;
      return named(
        code.inline?.body.replace(PYTHON_IMPORTS, "").replace(/^return /, "") ??
          [code.file, code.name ?? []].flat().join(":"),
      );
    }
    case "graded":
      return named(JSON.stringify(expectation.statements.join("; ")));
    case "similar":
      return named(JSON.stringify(expectation.texts.join("; ")));
    case "levenshtein":
      return named(JSON.stringify(expectation.text));
  }
}
