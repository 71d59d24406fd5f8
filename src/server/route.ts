import type { FastifyContextConfig, FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type * as z from "zod";
import { excerpt } from "../core/text";
import { invalid } from "./refusal";
import { envelope } from "./response-schemas";

export const API = "/api/v1";

const MISTAKES_SHOWN = 5;

interface Route<Body, Query, Params> extends Pick<FastifyContextConfig, "access"> {
  method: "GET" | "POST" | "DELETE";
  url: string;
  summary: string;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  params?: z.ZodType<Params>;
  headers?: z.ZodType;
  /** By status. */
  responses: Record<number, z.ZodType>;
  /** Media types other than JSON. */
  produces?: string | string[];
  bodyLimit?: number;
  handle: (
    request: FastifyRequest & { body: Body; query: Query; params: Params },
    reply: FastifyReply,
  ) => unknown;
}

/** The same schemas check the request, type the handler and make the OpenAPI document. */
export function route<Body, Query, Params>(
  app: FastifyInstance,
  definition: Route<Body, Query, Params>,
): void {
  const { method, url, summary, access, bodyLimit, responses, produces, handle } = definition;
  const { body, query: querystring, params, headers } = definition;
  const parts = Object.entries({ body, querystring, params, headers }).filter(([, part]) => part);
  app.route({
    method,
    url,
    bodyLimit,
    config: { access },
    schema: {
      summary,
      ...Object.fromEntries(parts),
      response: { ...responses, default: envelope },
      ...(produces && { produces: [produces].flat() }),
      ...(access === "open" && { security: [] }),
    },
    handler: async (request, reply) => await handle(request as Parameters<typeof handle>[0], reply),
  });
}

export function validate(schema: z.ZodType, value: unknown): { value: unknown } | { error: Error } {
  const result = schema.safeParse(value);
  if (result.success) return { value: result.data };
  return { error: invalid(result.error.issues.slice(0, MISTAKES_SHOWN).map(describe).join(" ")) };
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") {
    const place = placeOf([...issue.path, issue.keys[0] ?? ""]);
    return `${place} is not accepted here. GET /openapi.json lists what is.`;
  }
  return `${placeOf(issue.path)} ${issue.message.replace(/[^?.]$/, "$&.")}`;
}

export function placeOf(path: PropertyKey[]): string {
  return excerpt(path.map(String).join("."), 100) || "The body";
}
