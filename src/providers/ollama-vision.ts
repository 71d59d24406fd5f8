// Ollama drops the images for a model that cannot see, and answers anyway. So it must be asked.

import * as z from "zod";
import { imageError } from "../core/models/message-parts";
import { ServerFailure } from "./failures";
import { bearer, postJson } from "./http";
import type { ModelOptions } from "./provider";

const shownSchema = z.object({
  capabilities: z.array(z.string()).optional().catch(undefined),
  projector_info: z.unknown().optional(),
  model_info: z.record(z.string(), z.unknown()).catch({}),
});

type Vision = "yes" | "no" | "unknown";

/** The check throws for a model without vision. It gives false where the server does not say. */
export function visionCheck(options: ModelOptions): (signal: AbortSignal) => Promise<boolean> {
  let vision: Vision | undefined;
  return async (signal) => {
    vision ??= await visionOf(options, signal);
    if (vision === "no")
      throw imageError(`${options.name} takes no images. Use a model that does.`);
    return vision === "yes";
  };
}

async function visionOf(options: ModelOptions, signal: AbortSignal): Promise<Vision> {
  const { model, key } = options;
  try {
    const call = { path: "/api/show", headers: bearer(key), body: { model }, signal };
    const shown = shownSchema.parse(await postJson(options, call));
    // Older servers list no capabilities.
    const hasParts =
      Boolean(shown.projector_info) ||
      Object.keys(shown.model_info).some((name) => name.includes(".vision."));
    return (shown.capabilities?.includes("vision") ?? hasParts) ? "yes" : "no";
  } catch (error) {
    if (isMissingRoute(error)) return "unknown";
    throw error;
  }
}

/** A gateway may serve chat alone, which must not stop the run. */
function isMissingRoute(error: unknown): boolean {
  if (!(error instanceof ServerFailure)) return false;
  return [403, 404, 405].includes(error.fault.status) && !/\bmodel\b/.test(error.fault.message);
}
