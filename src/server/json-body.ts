import type { FastifyInstance } from "fastify";
import { Refusal } from "./refusal";

/** Deeper than any row, and far short of what would overflow the stack. */
const MOST_LEVELS = 100;

/** JSON alone: a web page can send a form or plain text anywhere without asking first. */
export function acceptOnlyJson(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser("error", "error");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>(
    "application/json",
    { parseAs: "string" },
    (request, text, done) => {
      // Many clients name the type even when they send nothing.
      if (text === "") return done(null);
      void parse(request, text, (error, body?: unknown) => {
        if (error) done(badJson("is not valid JSON, or has a key such as __proto__. Mend it."));
        else if (isDeeperThan(MOST_LEVELS, body))
          done(badJson(`is nested over ${MOST_LEVELS} levels deep. Flatten it.`));
        else done(null, body);
      });
    },
  );
}

function badJson(fault: string): Refusal {
  return new Refusal(400, "bad-json", `The body ${fault}`);
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(levels - 1, part));
}
