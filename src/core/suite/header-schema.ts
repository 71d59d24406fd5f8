// No message here quotes a value, as an author may have pasted a secret.

import * as z from "zod";
import { isHeaderValue } from "../models/headers";

const AS_SECRET = "Write { env: VARIABLE }, and put the value in that variable";
const NAME = /^[a-z\d][\w-]*$/i;
/** They frame the request, or say which host it is for. */
const RESERVED =
  /^(host|forwarded|x-forwarded-.*|connection|keep-alive|upgrade|expect|te|trailer|(accept|transfer)-encoding|content-.*|proxy-.*)$/i;
const CREDENTIAL = /(^|[-_])(auth|authorization|(api)?key|token|secret|password|cookie)$/i;
/** A gateway may pass the request on, with its key, to an address that a header names. */
const DESTINATION = /(^|[-_])(host|url|endpoint|base)$/i;
const REFERRER = /referr?er$/i;

const value = z.union(
  [
    z.string().trim(),
    z.strictObject({
      env: z
        .string("must be the name of an environment variable")
        .regex(/^[a-z_]\w*$/i, "must name a variable, in letters, digits and underscores")
        .describe(
          "The variable that holds the whole value. The editor asks for the value instead.",
        ),
    }),
  ],
  "must be text in quotes, or { env: VARIABLE } for a secret",
);

export const headers = z
  .record(z.string(), value, "must be a map, such as { x-team: search }")
  .superRefine((map, context) => {
    const seen = new Set<string>();
    for (const [name, given] of Object.entries(map)) {
      const lower = name.toLowerCase();
      const message = seen.has(lower) ? "is given twice. Remove one" : mistakeIn(name, given);
      seen.add(lower);
      // A name that is no name may be a whole header, value and all.
      if (message)
        context.addIssue({ code: "custom", path: NAME.test(name) ? [name] : [], message });
    }
  });

function mistakeIn(name: string, given: z.infer<typeof value>): string | undefined {
  if (!NAME.test(name)) {
    return "has a name that no header can have. Use letters, digits and dashes, as in x-team: search";
  }
  if (RESERVED.test(name)) return "is set by JudgeLens or by the connection. Remove it";
  if (typeof given !== "string") return undefined;
  if (!isHeaderValue(given)) return "must be one line of ASCII text, and not empty";
  if (given.includes("${")) return `is not filled in from the environment. ${AS_SECRET}`;
  if (CREDENTIAL.test(name)) return `holds a secret, which must not be written out. ${AS_SECRET}`;
  if (DESTINATION.test(name) || (/:\\?\/\\?\//.test(given) && !REFERRER.test(name))) {
    return `could make a gateway send your key to another address, so it needs approval. ${AS_SECRET}`;
  }
  return undefined;
}
