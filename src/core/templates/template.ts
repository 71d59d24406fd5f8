import type { JsonObject } from "../json";
import type { Message } from "../models/model";
import type { Problem } from "../problem";

/** Why a row cannot fill a template. It reads on from "This row". */
export interface RenderFault {
  message: string;
  /** The place in the prompt's file. */
  line?: number;
  column?: number;
}

/** A prompt file, ready to be rendered. */
export interface Template {
  /** The `PROVIDER:MODEL` that the file names, which serves where the suite has no target. */
  model?: string;
  /** The file's settings for a request to that provider, such as temperature. */
  params?: (provider: string) => JsonObject;
  render(variables: JsonObject): { messages: Message[] } | { fault: RenderFault };
}

/** There is a template unless one of the problems is an error. */
export interface ParsedTemplate {
  template?: Template;
  problems: Problem[];
}
