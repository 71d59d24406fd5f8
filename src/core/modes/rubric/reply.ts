import * as z from "zod";
import { closedObject, type ReplyFormat } from "../../judging/reply-format";
import { excerpt, quoteAll } from "../../text";

export interface StatementAnswer {
  id: string;
  reason: string;
  met: boolean;
}

export interface RubricReply {
  statements: StatementAnswer[];
}

const replyShape = z.lazy(() =>
  z.object({
    statements: z.array(
      z.object(
        {
          // A judge may well write the id "1" as a number.
          id: z.union([z.string(), z.number().transform(String)], "must be a statement's id"),
          reason: z.string("must be text"),
          met: z.boolean("must be true or false"),
        },
        'must be an object with "id", "reason", "met"',
      ),
      "must be a list",
    ),
  }),
);

/** One answer for each of `ids`, in any order. */
export function rubricReplyFormat(ids: string[]): ReplyFormat<RubricReply> {
  const answer = closedObject({
    id: { type: "string", enum: ids },
    reason: { type: "string" },
    met: { type: "boolean" },
  });
  const validator = replyShape.superRefine(({ statements }, context) => {
    for (const message of idFaults(ids, statements)) {
      context.addIssue({ code: "custom", path: ["statements"], message });
    }
  });
  return { schema: closedObject({ statements: { type: "array", items: answer } }), validator };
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
