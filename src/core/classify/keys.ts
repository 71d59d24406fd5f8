import * as z from "zod";
import { text } from "../suite/value-schemas";

export const classifySchema = z.strictObject(
  {
    column: text.describe("The field or path that holds each row's right class."),
    path: text
      .optional()
      .describe("Where a JSON output holds the class. Default: the whole output is the class."),
  },
  "must be a map, such as { column: label }",
);

export type Classify = z.infer<typeof classifySchema>;

export const CLASSIFY_KEYS = Object.keys(classifySchema.shape);
