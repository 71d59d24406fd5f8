// Everything that passes between the extension host and a prompt's preview.

import * as z from "zod";
import type { Message } from "../core/models/model";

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
  messages: Message[];
}

export const previewRequestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["ready", "revealRow", "trust"]) }),
  z.object({ type: z.literal("step"), by: z.int() }),
  z.object({ type: z.literal("showRow"), number: z.int() }),
  z.object({ type: z.literal("showDataset"), index: z.int().min(0) }),
  z.object({ type: z.literal("revealLine"), line: z.int().min(1) }),
]);

export type PreviewRequest = z.infer<typeof previewRequestSchema>;
