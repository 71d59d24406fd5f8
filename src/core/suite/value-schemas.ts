import * as z from "zod";
import { EXAMPLE_MODEL } from "../models/example-models";
import { headers } from "./header-schema";

export const text = z.string("must be text").trim().min(1, "must not be empty");

export const address = z.url({
  protocol: /^https?$/,
  error: "must be an address such as http://localhost:8000/v1",
});

export const model = z.strictObject({
  model: text.describe(`PROVIDER:MODEL, such as ${EXAMPLE_MODEL}, or offline.`),
  baseUrl: address.optional().describe("The server's address."),
  apiKeyEnv: text.optional().describe("The environment variable that holds the command's key."),
  headers: headers
    .optional()
    .describe("More headers for each request. Write a secret one as { env: VARIABLE }."),
  params: z
    .record(z.string(), z.json(), "must be a map, such as { temperature: 0 }")
    .optional()
    .describe("More fields for each request, such as temperature."),
});

export const modelOrName = z.union([text, model], "must be PROVIDER:MODEL, or a map with a model");

export const yesOrNo = z.boolean("must be true or false");

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const message = `must be a whole number from ${min} to ${max}`;
  return z.int(message).min(min, message).max(max, message);
}
