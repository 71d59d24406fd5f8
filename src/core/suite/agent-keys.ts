import * as z from "zod";
import { wholeNumber } from "./value-schemas";

export const agentSchema = z.strictObject({
  maxSteps: wholeNumber(1, 10_000).optional(),
});

export type AgentSettings = z.infer<typeof agentSchema>;
