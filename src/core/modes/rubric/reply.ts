import * as z from "zod";
import { closedObject, type ReplyFormat } from "../../judging/reply-format";
import { excerpt, quoteAll } from "../../text";

export interface StatementAnswer {
  id: string;
  reason: string;
  /** False where the statement does not apply, and `met` then means nothing. */
  applicable?: boolean | null;
  met?: boolean | null;
}

export interface RubricReply {
  statements: StatementAnswer[];
}

const MET = "must be true or false";

function replyShape(verdict: z.ZodRawShape): z.ZodType<RubricReply> {
  const answer = z.object(
    {
      // A judge may well write the id "1" as a number.
      id: z.union([z.string(), z.number().transform(String)], "must be a statement's id"),
      reason: z.string("must be text"),
      ...verdict,
    },
    'must be an object with "id", "reason", "met"',
  );
  return z.object({ statements: z.array(answer, "must be a list") });
}

const decidedShape = z.lazy(() => replyShape({ met: z.boolean(MET) }));
const openShape = z.lazy(() =>
  replyShape({ applicable: z.boolean(MET).nullish(), met: z.boolean(MET).nullish() }),
);

/** One answer for each of `ids`, in any order. Those in `mayNotApply` may be left undecided. */
export function rubricReplyFormat(
  ids: string[],
  mayNotApply: string[] = [],
): ReplyFormat<RubricReply> {
  const isOpen = mayNotApply.length > 0;
  const answer = closedObject({
    id: { type: "string", enum: ids },
    reason: { type: "string" },
    ...(isOpen && { applicable: { type: "boolean" } }),
    met: { type: "boolean" },
  });
  const validator = (isOpen ? openShape : decidedShape).superRefine(({ statements }, context) => {
    for (const message of [
      ...idFaults(ids, statements),
      ...verdictFaults(mayNotApply, statements),
    ]) {
      context.addIssue({ code: "custom", path: ["statements"], message });
    }
  });
  return { schema: closedObject({ statements: { type: "array", items: answer } }), validator };
}

function* verdictFaults(mayNotApply: string[], answers: StatementAnswer[]): Generator<string> {
  const allowed = new Set(mayNotApply);
  for (const { id, reason, applicable, met } of answers) {
    const name = quoteAll([excerpt(id, 80)]);
    if (applicable !== false) {
      if (typeof met !== "boolean") yield `does not say whether ${name} is met`;
    } else if (!allowed.has(id)) {
      yield `calls ${name} not applicable, but that statement must be met or not met`;
    } else if (reason.trim() === "") {
      yield `gives no reason why ${name} is not applicable`;
    }
  }
}

function* idFaults(asked: string[], answers: StatementAnswer[]): Generator<string> {
  const given = answers.map(({ id }) => id);
  const counts = new Map(asked.map((id) => [id, 0]));
  for (const id of given) if (counts.has(id)) counts.set(id, (counts.get(id) ?? 0) + 1);
  const missing = asked.filter((id) => counts.get(id) === 0);
  const repeated = asked.filter((id) => (counts.get(id) ?? 0) > 1);
  const unknown = given.filter((id) => !counts.has(id)).map((id) => excerpt(id, 80));
  if (missing.length > 0) yield `has no answer for ${quoteAll(missing)}`;
  if (repeated.length > 0) yield `answers ${quoteAll(repeated)} more than once`;
  if (unknown.length > 0) yield `answers ${quoteAll(unknown)}, which no statement has as its id`;
}
