import * as z from "zod";
import { type CriteriaReply, criteriaReplyFormat } from "../../judging/criteria-reply";
import { closedObject, type ReplyFormat } from "../../judging/reply-format";
import type { JsonSchema } from "../../models/model";
import { excerpt } from "../../text";
import type { RagTask } from "./criteria";

interface Cited {
  text: string;
  reason: string;
  contexts: number[];
}

export interface RagReply extends Partial<CriteriaReply<"score">> {
  claims?: (Cited & { quote?: string | null; supported: boolean })[];
  contexts?: { id: number; reason: string; relevant: boolean }[];
  references?: { id: number; statements: (Cited & { covered: boolean })[] }[];
}

/** One value of a reply, as the server is to shape it and as it is checked here. */
type Part<Value = unknown> = ReplyFormat<Value>;

const MAX_ENUMERATED_IDS = 50;

/** The lists that the task asks for, and then the graded criteria. */
export function ragReplyFormat(task: RagTask): ReplyFormat<RagReply> {
  const { measures, graded, contexts, references } = task;
  const parts: Record<string, Part> = {};
  if ("faithfulness" in measures) {
    parts.claims = citedList("supported", contexts, { quote: optionalText() });
  }
  if ("context precision" in measures) {
    parts.contexts = oneForEach("context", contexts, { reason: text(), relevant: yesOrNo() });
  }
  if ("context recall" in measures) {
    const statements = citedList("covered", contexts);
    parts.references = oneForEach("reference", references, { statements });
  }
  const lists = object({ ...parts, feedback: optionalText() });
  if (graded.length === 0) return lists;

  const grades = criteriaReplyFormat(graded, ["score"]);
  return {
    schema: closedObject({ ...schemasOf(parts), ...(grades.schema.properties as Schemas) }),
    validator: z.intersection(lists.validator, grades.validator),
  };
}

type Schemas = Record<string, JsonSchema>;

function schemasOf(parts: Record<string, Part>): Schemas {
  return Object.fromEntries(Object.entries(parts).map(([key, { schema }]) => [key, schema]));
}

function text(): Part<string> {
  return { schema: { type: "string" }, validator: z.string("must be text") };
}

function optionalText(): Part {
  return { schema: { type: "string" }, validator: z.string("must be text").nullish() };
}

function yesOrNo(): Part {
  return { schema: { type: "boolean" }, validator: z.boolean("must be true or false") };
}

function object(parts: Record<string, Part>): Part<object> {
  const shape = Object.entries(parts).map(([key, { validator }]) => [key, validator] as const);
  return {
    schema: closedObject(schemasOf(parts)),
    validator: z.object(Object.fromEntries(shape), "must be an object"),
  };
}

/** `faultsOf` is asked only about a list whose items are sound. */
function list<Item>(item: Part, faultsOf: (items: Item[]) => string[] = () => []): Part {
  const validator = z.array(item.validator, "must be a list").superRefine((items, context) => {
    for (const message of faultsOf(items as Item[])) context.addIssue({ code: "custom", message });
  });
  return { schema: { type: "array", items: item.schema }, validator };
}

function idsUpTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}

function id(noun: string, count: number): Part {
  const known = count === 0 ? "there is none" : `the ids are 1 to ${count}`;
  const validator = z
    .number(`must be the number of a ${noun}`)
    .refine((value) => Number.isInteger(value) && value >= 1 && value <= count, {
      error: ({ input }) => `names ${noun} ${String(input)}, but ${known}`,
    });
  const enumerable = count > 0 && count <= MAX_ENUMERATED_IDS;
  return { schema: { type: "integer", ...(enumerable && { enum: idsUpTo(count) }) }, validator };
}

function oneForEach(noun: string, count: number, parts: Record<string, Part>): Part {
  return list<{ id: number }>(object({ id: id(noun, count), ...parts }), (items) => {
    const verdicts = new Map<number, number>();
    for (const item of items) verdicts.set(item.id, (verdicts.get(item.id) ?? 0) + 1);
    return idsUpTo(count).flatMap((wanted) => {
      const given = verdicts.get(wanted);
      if (given === 1) return [];
      return `must have one verdict on ${noun} ${wanted}, but has ${given ?? "none"}`;
    });
  });
}

/** Claims or statements. One that is listed twice would count twice, and a yes needs a source. */
function citedList<Key extends string>(
  key: Key,
  contexts: number,
  more: Record<string, Part> = {},
): Part {
  const item = object({
    text: { ...text(), validator: z.string("must be text").trim().min(1, "must not be empty") },
    ...more,
    reason: text(),
    contexts: list(id("context", contexts)),
    [key]: yesOrNo(),
  });
  return list<Cited & Record<Key, boolean>>(item, (items) => {
    const seen = new Set<string>();
    return items.flatMap((cited) => {
      const quoted = `"${excerpt(cited.text, 60)}"`;
      const wording = wordingOf(cited.text);
      if (seen.has(wording)) return `has more than one verdict on ${quoted}`;
      seen.add(wording);
      const baseless = cited[key] && cited.contexts.length === 0;
      return baseless ? `calls ${quoted} ${key}, but cites no context for it` : [];
    });
  });
}

/** Equal for two texts that differ only in letter case, spacing and a final stop. */
export function wordingOf(sentence: string): string {
  return sentence
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/[.。]$/, "");
}
