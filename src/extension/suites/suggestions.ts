import { stringify } from "yaml";
import { describeProviders, type NameKind, namesForSuite, type OpenSuite } from "../../app";
import { OFFLINE } from "../../core/models/model";
import { PRESET_CRITERIA } from "../../core/suite/presets";
import { suiteJsonSchema } from "../../core/suite/schema";
import { cursorPath, ITEM, type Step } from "./cursor-path";

const MODELS = Object.fromEntries(
  describeProviders()
    .filter(({ name }) => name !== OFFLINE)
    .map(({ name, title, exampleModel = "" }) => [`${name}:${exampleModel}`, title]),
);
const JUDGES = {
  ...MODELS,
  [OFFLINE]: "A heuristic, not a model. For trying JudgeLens without a key.",
};
const USUAL_VALUES: Record<string, Record<string, string>> = {
  judge: JUDGES,
  "judge/model": JUDGES,
  "jury/*": MODELS,
  "jury/*/model": MODELS,
  "fallback/*": MODELS,
  "fallback/*/model": MODELS,
  target: MODELS,
  "target/model": MODELS,
  "target/*": MODELS,
  "target/*/model": MODELS,
  writer: MODELS,
  "writer/model": MODELS,
  simulator: MODELS,
  "simulator/model": MODELS,
  "gate/tournament/target": MODELS,
  "criteria/*": PRESET_CRITERIA,
  "criteria/*/name": PRESET_CRITERIA,
};

/** The places whose names come from the suite's own files. */
const NAMES: [place: RegExp, kind: NameKind][] = [
  [/^(dataset|gate\/tournament\/outputs)$/, "dataset"],
  [/^(prompt(\/\*)?|gate\/tournament\/prompt)$/, "prompt"],
  [/^judgePrompt$/, "judgePrompt"],
  [/^guidelines$/, "guidelines"],
  [/^(instructions|purpose)$/, "text"],
  [/^(fields\/\w+|classify\/column|checks\/\*\/equalsColumn)$/, "column"],
  [/^gate\/floors$/, "floor"],
];

/** The parts of JSON Schema that completion reads. */
interface Schema {
  description?: string;
  type?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  examples?: unknown[];
}

export interface Suggestion {
  label: string;
  text: string;
  isKey: boolean;
  description?: string;
  /** For a key: whether there are values to suggest next. */
  hasValues?: boolean;
}

interface Suggestions {
  /** The text that a suggestion replaces. */
  start: number;
  end: number;
  suggestions: Suggestion[];
}

/** The keys and values that the schema allows at an offset in a YAML text. */
export function suggestAt(text: string, offset: number, schema: Schema): Suggestions {
  const cursor = cursorPath(text, offset);
  if (!cursor) return { start: offset, end: offset, suggestions: [] };
  const { start, end, path, expects, siblings } = cursor;

  const schemas = path.reduce(descend, variantsOf(schema));
  const colon = text[end] === ":" ? "" : ": ";
  const suggestions = [
    ...(expects === "value" ? [] : keysAt(path, schemas, colon)),
    ...(expects === "key" ? [] : valuesAt(path, schemas)),
  ];
  return { start, end, suggestions: suggestions.filter(({ label }) => !siblings.includes(label)) };
}

/** Like `suggestAt`, with the files, columns and floors that this very suite can name. */
export async function suggestIn(
  text: string,
  offset: number,
  open: OpenSuite,
): Promise<Suggestions> {
  const found = suggestAt(text, offset, suiteJsonSchema());
  const cursor = cursorPath(text, offset);
  const kind = cursor && kindAt(cursor.path);
  const isKey = kind === "floor";
  if (!cursor || !kind || cursor.expects === (isKey ? "value" : "key")) return found;

  const { start, end, siblings } = cursor;
  const isQuoted = /["']/.test(text.charAt(start - 1));
  const colon = isKey && !isQuoted && text[end] !== ":" ? ": " : "";
  const names = (await namesForSuite(kind, text, open))
    .filter(([label]) => !siblings.includes(label))
    .map(([label, description]) => ({
      label,
      text: (isQuoted ? label : scalarText(label)) + colon,
      isKey,
      description,
    }));
  return { ...found, suggestions: [...found.suggestions, ...names] };
}

/** What the key at an offset means. */
export function describeKeyAt(text: string, offset: number): string | undefined {
  const { start, end, suggestions } = suggestAt(text, offset, suiteJsonSchema());
  if (text[end] !== ":") return undefined;
  const key = text.slice(start, end);
  return suggestions.find(({ label, isKey }) => isKey && label === key)?.description;
}

/** A name as YAML has it, also between brackets. */
export function scalarText(name: string): string {
  const isPlain = /^(file:\/\/)?[\w./ -]+$/.test(name) && stringify(name) === `${name}\n`;
  return isPlain ? name : JSON.stringify(name);
}

function kindAt(path: Step[]): NameKind | undefined {
  return NAMES.find(([place]) => place.test(placeOf(path)))?.[1];
}

function placeOf(path: Step[]): string {
  return path.map((step) => (step === ITEM ? "*" : step)).join("/");
}

function variantsOf(schema: Schema): Schema[] {
  return [schema, ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(variantsOf)];
}

function descend(schemas: Schema[], step: Step): Schema[] {
  return schemas.flatMap(({ items, properties, additionalProperties }) => {
    const child = step === ITEM ? items : (properties?.[step] ?? additionalProperties);
    return typeof child === "object" ? variantsOf(child) : [];
  });
}

function keysAt(path: Step[], schemas: Schema[], colon: string): Suggestion[] {
  const properties = new Map(schemas.flatMap((schema) => Object.entries(schema.properties ?? {})));
  return [...properties].map(([label, schema]) => ({
    label,
    text: label + colon,
    isKey: true,
    description: schema.description,
    hasValues: colon !== "" && hasValues([...path, label], schema),
  }));
}

function hasValues(path: Step[], schema: Schema): boolean {
  const kind = kindAt(path);
  return kind ? kind !== "floor" && kind !== "text" : valuesAt(path, variantsOf(schema)).length > 0;
}

function valuesAt(path: Step[], schemas: Schema[]): Suggestion[] {
  const values = schemas.flatMap((schema) => [
    ...(schema.enum ?? []),
    ...(schema.examples ?? []),
    ...(schema.type === "boolean" ? [true, false] : []),
    schema.const,
  ]);
  const scalars = values.filter((value) => value !== undefined && typeof value !== "object");
  const usual = usualValues(path);
  const labels = new Set([...scalars.map(String), ...Object.keys(usual)]);
  return [...labels].map((label) => ({
    label,
    text: label,
    isKey: false,
    description: usual[label],
  }));
}

/** Values worth offering, with their descriptions, where the schema allows any text. */
function usualValues(path: Step[]): Record<string, string> {
  return USUAL_VALUES[placeOf(path)] ?? {};
}
