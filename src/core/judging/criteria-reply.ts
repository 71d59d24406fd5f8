import * as z from "zod";
import type { JsonSchema } from "../models/model";
import type { Scale } from "../scale";
import { quoteAll } from "../text";
import { closedObject, type ReplyFormat } from "./reply-format";
import { type Criterion, perCriterion } from "./settings";

/** A binary criterion has `pass` in place of the numbers. */
export type CriterionReply<Key extends string> = { reason: string } & (
  Record<Key, number> | { pass: boolean }
);

export type CriteriaReply<Key extends string, List extends string = never> = {
  criteria: Record<string, CriterionReply<Key>>;
  feedback?: string | null;
} & Partial<Record<List, string[] | null>>;

const MAX_ENUMERATED_SCORES = 21;

/**
 * A reason and one number for each of `keys`, for exactly the criteria asked for. `lists` of
 * phrases are asked for too, but like the feedback they may be left out.
 */
export function criteriaReplyFormat<Key extends string, List extends string = never>(
  criteria: Criterion[],
  keys: Key[],
  lists: readonly List[] = [],
): ReplyFormat<CriteriaReply<Key, List>> {
  function perKey<Value>(value: Value): Record<Key, Value> {
    return Object.fromEntries(keys.map((key) => [key, value])) as Record<Key, Value>;
  }
  function perList<Value>(value: Value): Record<string, Value> {
    return Object.fromEntries(lists.map((list) => [list, value]));
  }

  // Models write properties in the schema's order, so the reason comes before the score.
  const schema = closedObject({
    ...perList({ type: "array", items: { type: "string" } }),
    criteria: closedObject(
      perCriterion(criteria, ({ scale }) =>
        closedObject({
          reason: { type: "string" },
          ...(scale.binary ? { pass: { type: "boolean" } } : perKey(scoreSchema(scale))),
        }),
      ),
    ),
    feedback: { type: "string" },
  });

  const validator = z.lazy(() => {
    const entries = perCriterion(criteria, ({ scale }) => {
      const verdict = scale.binary
        ? { pass: z.boolean("must be true or false") }
        : perKey(scoreValidator(scale));
      return z.object(
        { reason: z.string("must be text"), ...verdict },
        `must be an object with ${quoteAll(["reason", ...Object.keys(verdict)])}`,
      );
    });
    return z.object({
      ...perList(z.array(z.string("must be text"), "must be a list of texts").nullish()),
      criteria: z.strictObject(entries, `must hold exactly ${quoteAll(Object.keys(entries))}`),
      feedback: z.string("must be text").nullish(),
    });
  });
  return { schema, validator: validator as unknown as z.ZodType<CriteriaReply<Key, List>> };
}

function scoreValidator({ min, max }: Scale): z.ZodNumber {
  return z
    .number(`must be a number from ${min} to ${max}`)
    .min(min, `must be at least ${min}`)
    .max(max, `must be at most ${max}`);
}

/** Every schema mode honours an enum, while few honour bounds. */
function scoreSchema({ min, max }: Scale): JsonSchema {
  const length = max - min + 1;
  const enumerable = Number.isInteger(min) && Number.isInteger(max) && length > 2;
  if (!enumerable || length > MAX_ENUMERATED_SCORES) return { type: "number" };
  return { type: "integer", enum: Array.from({ length }, (_, step) => min + step) };
}
