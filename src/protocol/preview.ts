// Everything that passes between the extension host and a prompt's preview.

import * as z from "zod";
import type { Message } from "../core/models/model";
import type { PlannedRequest } from "../core/view-models/requests";

export { requestParts, requestTitle } from "../core/view-models/requests";
export type { Message, PlannedRequest };

export interface PreviewNotice {
  kind: "info" | "warning" | "error";
  text: string;
  /** In the prompt's file. */
  line?: number;
  offer?: "trust";
}

export interface PreviewRow {
  /** Counts from 1. */
  number: number;
  count: number;
  line: number;
}

export interface Preview {
  /** Every dataset that the prompt is used with. */
  datasets: string[];
  chosen: number;
  row?: PreviewRow;
  notices: PreviewNotice[];
  /** The prompt as it is filled, where there is too little to plan a run. */
  messages: Message[];
  /** What a run would send for the row, under each of the prompt's targets and then to the judge. */
  requests?: PlannedRequest[];
}

export const previewRequestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["ready", "revealRow", "trust"]) }),
  z.object({ type: z.literal("step"), by: z.int() }),
  z.object({ type: z.literal("showRow"), number: z.int() }),
  z.object({ type: z.literal("showDataset"), index: z.int().min(0) }),
  z.object({ type: z.literal("revealLine"), line: z.int().min(1) }),
]);

export type PreviewRequest = z.infer<typeof previewRequestSchema>;
