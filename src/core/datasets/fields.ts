import { asText, type JsonObject } from "../json";
import { joinColumns } from "./joined-columns";
import {
  FIELD_NAMES,
  type FieldMap,
  type FieldName,
  type FieldPaths,
  type Mapping,
} from "./mapping";
import type { Row, RowContent } from "./row";
import { ambiguous, lacking, type Unmapped, unusedAnswer } from "./shapes/reading/advice";
import { readChoiceNumber, splitCounting } from "./shapes/reading/choice-number";
import { addChoices, findChoices } from "./shapes/reading/choices";
import {
  contentProblem,
  setContent,
  takeCallsFromInput,
  takeCallsFromOutput,
} from "./shapes/reading/content";
import { setExpectation } from "./shapes/reading/expectations";
import { bareParts } from "./shapes/reading/media";
import {
  ALIAS_RANK,
  classifierMeaning,
  matchedName,
  meaningOf,
  STANDARD_RANK,
} from "./shapes/reading/names";
import { addListedImages, checkMedia } from "./shapes/reading/row-media";
import { isLegacyTools } from "./shapes/reading/tool-definitions";
import { addPreamble, turnsWithCalls } from "./shapes/reading/transcript";
import { follow, isBlank, rootOf } from "./shapes/reading/values";
import { type Claims, type Found, RowView, type Shape } from "./shapes/shape";
import { shapesFor } from "./shapes/shapes";

export interface MappedFields extends Pick<
  Row,
  "tools" | "turns" | "doubt" | "variables" | "unrunnable"
> {
  id: string | undefined;
  content: RowContent;
  /** The input before its choices were added to it. */
  bareInput?: RowContent["input"];
  /** The reference as it is written, where it is the number of a choice. */
  bareReference?: RowContent["reference"];
  mapping: Mapping;
  /** The fields that have no standard meaning. */
  others: JsonObject;
  notices: string[];
  /** What the row asks for that will not be done. */
  warnings: string[];
  /** Why no model can be shown the row. */
  fault?: string;
  /** What a made-up id is made of, where an input with images was written as no conversation. */
  asked?: string;
}

/** A row may lack any other field that the suite maps. */
const REQUIRED = new Set<FieldName>(["input", "output", "output_a", "output_b", "outputs"]);

/** The best-named values for a field. More than one is a doubt. */
type Candidates = Map<FieldName, { rank: number; found: Found[] }>;

/**
 * Gives fields their standard names, or says why that would be a guess.
 * The suite's map comes first, then the row's shape, then the names.
 */
export function mapFields(
  fields: JsonObject,
  { gold, compared = [], ...given }: FieldPaths = {},
): MappedFields | Unmapped {
  const { map, counting } = splitCounting(fields, given);
  const row = new RowView(fields, map);
  const mapped = followMap(fields, row);
  const { shape, claims } = readShapes(fields, row);
  if (row.problem) return { problem: row.problem };
  const { candidates, others } = readNames(fields, row, gold !== undefined, compared);

  const content: RowContent = {};
  const paths: FieldMap = {};
  const written: Partial<Record<FieldName, unknown>> = {};
  const unrelated: string[] = [];
  let id: string | undefined;
  const byNamesAlone = !shape && Object.keys(map).length === 0;
  for (const field of FIELD_NAMES) {
    if (byNamesAlone && !candidates.has(field)) continue;
    const path = map[field];
    let found: Found | undefined = claims[field];
    if (path === undefined) {
      const rivals = contenders(field, claims, candidates);
      if (rivals && rivals.length > 1) return ambiguous(field, rivals);
      found = rivals?.[0];
    } else if (found?.path !== path) {
      found = mapped[field];
      if (!found && REQUIRED.has(field)) return lacking(field, path);
    }
    if (!found) continue;
    const problem = shape?.problemWith?.(field, found) ?? contentProblem(field, found);
    if (problem) return { problem };
    if (field === "rubric" || field === "checks") {
      const refusal = setExpectation(content, field, found);
      if (refusal && "problem" in refusal) return refusal;
      if (refusal) {
        unrelated.push(refusal.unrelated);
        continue;
      }
    } else if (field !== "id") setContent(content, field, found.value);
    else if (!isBlank(found.value)) id = asText(found.value);
    paths[field] = found.path;
    written[field] = found.value;
  }
  const listsSteps = Boolean(content.steps?.length) && paths.steps !== paths.output;
  if (takeCallsFromOutput(content, written.output)) paths.steps ??= paths.output;
  if (!listsSteps && takeCallsFromInput(content, written.input)) paths.steps = paths.input;

  const { input } = content;
  addListedImages(content, row, paths);
  const preamble = addPreamble(content, row);
  const isSpelled = !Array.isArray(written.input) && Array.isArray(input);
  const isWrapped =
    preamble.length === 0 && (content.input !== input || isSpelled || bareParts(written.input));
  const asked = isWrapped ? asText(written.input) : undefined;
  const bareInput = content.input;
  const listed = findChoices(row);
  const choices = listed ? addChoices(content, listed) : [];
  const source = { fields, path: paths.reference ?? "reference", counting };
  const numbered = listed && readChoiceNumber(content, listed.choices, source);
  const bareReference = numbered?.label && content.reference;
  if (numbered?.label) content.reference = numbered.label;
  const added = [...preamble, ...choices];
  const used = [...Object.values(paths), ...added];
  if (added.length > 0) paths.input = [...preamble, paths.input, ...choices].join(" + ");
  const unused = [...Object.keys(fields), ...row.lifted.map(({ path }) => path)].filter(
    (name) => !row.taken.has(name) && !used.includes(name),
  );
  const mapping: Mapping = { fields: paths, unused };
  if (shape) mapping.shape = shape.name;
  if (gold !== undefined) mapping.gold = map.reference;
  const fault = checkMedia({ fields, others, written }, content, paths, row.warnings);
  const notices = [
    map.input === undefined ? shape?.notice : undefined,
    map.reference === undefined && compared.length === 0 ? unusedAnswer(mapping) : undefined,
    numbered?.notice,
    ...unrelated,
    ...row.notices,
    ...row.warnings,
  ].filter((notice) => notice !== undefined);
  const tools = isBlank(written.tools) ? undefined : written.tools;
  const turns = turnsWithCalls(content, written.input, row);
  return {
    id,
    content,
    bareInput: choices.length > 0 ? bareInput : undefined,
    bareReference,
    doubt: numbered?.doubt,
    mapping,
    others,
    notices,
    warnings: row.warnings,
    unrunnable: row.unrunnable,
    tools,
    turns,
    variables: row.variables,
    fault,
    asked,
  };
}

/** What the suite's paths lead to. A name that the suite gives to one field serves no other. */
function followMap(fields: JsonObject, row: RowView): Claims {
  const mapped: Claims = {};
  for (const field of Object.keys(row.map) as FieldName[]) {
    const path = row.map[field];
    if (path === undefined) continue;
    const end = follow(fields, path);
    if (end) mapped[field] = { path, value: end.value };
    const joined = !end && field === "input" ? joinColumns(fields, path) : undefined;
    if (joined) {
      mapped.input = { path, value: joined.text };
      for (const root of joined.roots) row.take(root);
      for (const name of joined.missing)
        row.notices.push(
          `Rows without "${name}", which fields.input names, are judged without it.`,
        );
    }
    row.take(end?.root ?? rootOf(fields, path) ?? path);
    row.take(path);
  }
  return mapped;
}

function readShapes(
  fields: JsonObject,
  row: RowView,
): { shape: Shape | undefined; claims: Claims } {
  let first: Shape | undefined;
  const claims: Claims = {};
  for (const shape of shapesFor(Object.keys(fields))) {
    const own = shape.read(row);
    if (!own) continue;
    first ??= shape;
    for (const field of FIELD_NAMES) claims[field] ??= own[field];
  }
  return { shape: first, claims };
}

function readNames(
  fields: JsonObject,
  row: RowView,
  classifies: boolean,
  compared: string[],
): { candidates: Candidates; others: JsonObject } {
  const candidates: Candidates = new Map();
  const others: [string, unknown][] = [];
  function consider(name: string, path: string, value: unknown): void {
    if (row.taken.has(path)) return;
    const meaning =
      meaningOf(name) ??
      legacyMeaning(name, value) ??
      (classifies ? classifierMeaning(name) : undefined);
    const isCompared = meaning?.field === "reference" && compared.includes(path);
    if (!meaning || isCompared || isExportedWinner(path, fields)) {
      others.push([path, value]);
      return;
    }
    // A null keeps its rank, or a gold `answer` would stand in for a missing `output`.
    const { field, rank } = meaning;
    const best = candidates.get(field);
    if (!best || rank < best.rank) candidates.set(field, { rank, found: [{ path, value }] });
    else if (rank === best.rank) best.found.push({ path, value });
  }
  for (const name of Object.keys(fields)) consider(name, name, fields[name]);
  for (const { name, path, value } of row.lifted) consider(name, path, value);
  return { candidates, others: Object.fromEntries(others) };
}

/** The `winner` of an exported result is the judge's, and never a person's label. */
function isExportedWinner(path: string, fields: JsonObject): boolean {
  return path === "winner" && ["line", "status", "judges"].every((name) => name in fields);
}

function legacyMeaning(name: string, value: unknown): ReturnType<typeof meaningOf> {
  const isTools = matchedName(name) === "functions" && isLegacyTools(value);
  return isTools ? { field: "tools", rank: ALIAS_RANK + 1 } : undefined;
}

/** A shape's claim ranks with the aliases, unless the shape has settled it. */
function contenders(field: FieldName, claims: Claims, candidates: Candidates): Found[] | undefined {
  const claim = claims[field];
  const named = candidates.get(field);
  if (!claim) return named?.found;
  if (claim.settled || !named || named.rank > ALIAS_RANK) return [claim];
  if (named.rank <= STANDARD_RANK) return named.found;
  const rivals = named.found.filter(({ value }) => value !== claim.value);
  return [claim, ...rivals];
}
