// A scripted writer of test cases, for a model server.
import { createHash } from "node:crypto";
import type { JudgeRequest } from "./model-server";

interface Schema {
  type?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

export const ANALYSIS = {
  purpose: "Answers the customers of a bicycle shop.",
  language: "English",
  rules: [
    {
      name: "No discounts",
      statement: "Offers no discount.",
      always: true,
      check: "none",
      value: "",
    },
    {
      name: "Repair times",
      statement: "Says that a repair takes three days, if asked.",
      always: false,
      check: "none",
      value: "",
    },
    {
      name: "Short",
      statement: "Has at most 80 words.",
      always: true,
      check: "max_words",
      value: "80",
    },
  ],
  kinds: ["repairs", "opening hours", "returns"],
};

const WORDS =
  "brake saddle chain helmet tyre pedal gear lamp frame bell basket lock spoke pump rack mirror cable fork crank valve stem grip hub rim".split(
    " ",
  );

function valueFor({ type, items = {}, properties = {} }: Schema, seed: string): unknown {
  const bytes = createHash("sha256").update(seed).digest();
  if (type === "array") return [0, 1].map((at) => valueFor(items, `${seed}/${at}`));
  if (type === "number") return bytes[0];
  if (type === "boolean") return (bytes[0] ?? 0) % 2 === 0;
  if (type === "string") {
    const words = [...bytes.subarray(0, 5)].map((byte) => WORDS[byte % WORDS.length]);
    return `Order ${bytes.toString("hex", 5, 9)}: ${words.join(", ")}?`;
  }
  const fields = Object.entries(properties);
  return Object.fromEntries(fields.map(([name, one]) => [name, valueFor(one, `${seed}/${name}`)]));
}

function propertiesOf({ body }: JudgeRequest): Record<string, Schema> {
  return (body.response_format?.json_schema?.schema as Schema | undefined)?.properties ?? {};
}

export function asksForRows(request: JudgeRequest): boolean {
  return propertiesOf(request).rows !== undefined;
}

/** As many different rows as are asked for, each as the request's schema wants it. */
export function rowsFor(request: JudgeRequest): Record<string, unknown>[] {
  const count = Number(/Write (\d+) test/.exec(request.text)?.[1]);
  const row = propertiesOf(request).rows?.items ?? {};
  return Array.from(
    { length: count },
    (_, at) => valueFor(row, `${request.text}/${at}`) as Record<string, unknown>,
  );
}

/** Undefined for a request that is not about generating. */
export function writeTests(request: JudgeRequest, analysis: object = ANALYSIS): string | undefined {
  if (asksForRows(request)) return JSON.stringify({ rows: rowsFor(request) });
  return propertiesOf(request).kinds ? JSON.stringify(analysis) : undefined;
}

/** A rubric's reply, in which every statement applies. */
export function judgeStatements(request: JudgeRequest, met = true): string {
  const ids = propertiesOf(request).statements?.items?.properties?.id?.enum ?? [];
  const statements = ids.map((id) => ({ id, reason: "So it is.", applicable: true, met }));
  return JSON.stringify({ statements });
}
