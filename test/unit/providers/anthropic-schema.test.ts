import assert from "node:assert/strict";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { anthropicSchema } from "../../../src/core/models/anthropic-schema";

const object = (properties: object, more = {}) => ({ type: "object", properties, ...more });
const age = { type: "integer", description: "In years.", minimum: 0, maximum: 120 };

const SCHEMAS = {
  bounds: object(
    { age, minimum: { type: "string", minLength: 2, pattern: "^a" } },
    { required: ["age"] },
  ),
  lists: object({
    few: { type: "array", items: age, minItems: 1, maxItems: 3, uniqueItems: true },
    many: { type: "array", items: object({ age }), minItems: 2 },
  }),
  formats: object({
    day: { type: "string", format: "date" },
    tel: { type: "string", format: "tel" },
  }),
  unions: object({ a: { oneOf: [age, { type: "null" }] }, b: { allOf: [object({ age })] } }),
  references: object({ who: { $ref: "#/$defs/person" } }, { $defs: { person: object({ age }) } }),
  "open objects": object(
    { any: { type: "object" } },
    { additionalProperties: true, $schema: "draft" },
  ),
  "optional values": object({
    inner: { ...object({ age }), type: ["object", "null"] },
    size: { type: ["string", "null"], enum: ["s", "m", null] },
  }),
};

describe("a schema for Anthropic", () => {
  for (const [what, schema] of Object.entries(SCHEMAS)) {
    it(`has ${what} as the SDK's own transform leaves them`, () => {
      assert.deepEqual(anthropicSchema(schema), transformJSONSchema(schema));
    });
  }

  it("keeps its bytes if the API takes it as it is", () => {
    const properties = {
      code: { pattern: "^[A-Z]+$", type: "string", default: "A" },
      size: { type: "string", enum: ["s"] },
    };
    const schema = { additionalProperties: false, ...object(properties) };
    assert.equal(JSON.stringify(anthropicSchema(schema)), JSON.stringify(schema));
  });
});
