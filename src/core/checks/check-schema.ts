import * as z from "zod";
import type { JsonObject } from "../json";
import { LENGTH_UNITS } from "./check";
import { BARE_KEYS, OPTION_KEYS, TEST_KEYS } from "./check-keys";
import { PERSONAL_KINDS } from "./leaks";
import { readCheck } from "./read-check";
import { CheckMistake } from "./read-test";

const VALUE_FORMS: Record<string, JsonObject> = {
  length: {
    type: "object",
    properties: {
      min: { type: "integer", description: "The shortest that passes." },
      max: { type: "integer", description: "The longest that passes." },
      unit: { enum: LENGTH_UNITS, description: "What is counted. Default: characters." },
    },
  },
  noPersonalData: { type: "array", items: { enum: PERSONAL_KINDS } },
  maxLatencyMs: { type: "integer" },
  maxCost: { type: "number" },
  threshold: { type: "number" },
  template: { type: "boolean" },
  ignoreCase: { type: "boolean" },
  not: { type: "boolean" },
};

const properties = Object.fromEntries(
  Object.entries({ ...TEST_KEYS, ...OPTION_KEYS }).map(([key, description]) => [
    key,
    { ...VALUE_FORMS[key], description },
  ]),
);

/** One entry of a suite's `checks`. Rows share its reader; the forms only serve completion. */
export const checkEntrySchema = z
  .unknown()
  .superRefine((entry, context) => {
    try {
      readCheck(entry);
    } catch (error) {
      if (!(error instanceof CheckMistake)) throw error;
      context.addIssue({ code: "custom", message: error.message, path: error.path });
    }
  })
  .meta({
    anyOf: [
      { type: "string", enum: BARE_KEYS },
      { type: "object", properties },
    ],
  });
