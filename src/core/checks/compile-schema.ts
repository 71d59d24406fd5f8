import { Ajv, type Options } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import { messageOf } from "../errors";
import type { JsonObject } from "../json";
import { excerpt } from "../text";

// This module is heavy: import it only once a schema is met.

/** `code` is a CommonJS module that exports the validator, for a worker to run. */
export type Compiled = { code: string } | { fault: string };

const REMEMBERED_SCHEMAS = 500;

/** A misspelt keyword would let every answer pass, so it is refused. */
const OPTIONS: Options = {
  strict: false,
  strictSchema: true,
  allowMatchingProperties: true,
  validateFormats: false,
  addUsedSchema: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  logger: false,
  code: { source: true },
  keywords: ["example", "discriminator", "propertyOrdering"],
};

/** Ajv writes each `$id` into a comment of the code that it makes, so the rest would be run. */
const ID_THAT_ENDS_A_COMMENT = /"\$id":"(?:[^"\\]|\\.)*\*\//;

const DRAFTS = { "07": Ajv, "2019": Ajv2019, "2020": Ajv2020 };

const compilers = new Map<string, Ajv>();
const remembered = new Map<string, Compiled>();

export function compileSchema(schema: JsonObject): Compiled {
  const text = JSON.stringify(schema);
  let compiled = remembered.get(text);
  if (!compiled) {
    if (remembered.size === REMEMBERED_SCHEMAS) {
      remembered.clear();
      compilers.clear();
    }
    compiled = compile(schema, text);
    remembered.set(text, compiled);
  }
  return compiled;
}

function compile({ $schema, $async, ...schema }: JsonObject, text: string): Compiled {
  if (ID_THAT_ENDS_A_COMMENT.test(text)) return faulty("an $id must not hold */");
  const draft = draftOf($schema, text);
  const ajv = compilers.get(draft) ?? new DRAFTS[draft](OPTIONS);
  compilers.set(draft, ajv);
  // Ajv follows `$ref: "#"` only in a schema that it has kept, or that has an id.
  schema.$id ??= "schema";
  try {
    if (ajv.validateSchema(schema)) return { code: standalone(ajv, ajv.compile(schema)) };
    const [error] = ajv.errors ?? [];
    return faulty(`${error?.instancePath} ${error?.message}`);
  } catch (error) {
    return faulty(messageOf(error).replace("strict mode: ", ""));
  }
}

/** Without a `$schema`, only a list under `items` tells of an older draft. */
function draftOf(declared: unknown, text: string): keyof typeof DRAFTS {
  if (typeof declared !== "string") return text.includes('"items":[') ? "07" : "2020";
  if (declared.includes("draft-0")) return "07";
  return declared.includes("2019-09") ? "2019" : "2020";
}

function faulty(why: string): Compiled {
  return { fault: `is not a valid JSON Schema: ${excerpt(why, 200)}` };
}
