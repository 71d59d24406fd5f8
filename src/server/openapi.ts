import swagger from "@fastify/swagger";
import type { FastifyInstance } from "fastify";
import * as z from "zod";
import { version } from "../../package.json";
import { isObject } from "../core/json";

/** It must come before the routes that it describes. */
export async function addOpenApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "JudgeLens", version },
      components: { securitySchemes: { key: { type: "http", scheme: "bearer" } } },
      security: [{ key: [] }],
    },
    transform: ({ schema, url }) => ({ schema: withJsonSchemas(schema) as typeof schema, url }),
  });
  for (const url of ["/openapi.json", "/api/v1/openapi.json"]) {
    app.get(url, { config: { access: "open" }, schema: { hide: true } }, () => app.swagger());
  }
}

function withJsonSchemas(value: unknown): unknown {
  if (value instanceof z.ZodType) {
    const { $schema, ...schema } = z.toJSONSchema(value, { io: "input" });
    return schema;
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, withJsonSchemas(part)]),
  );
}
