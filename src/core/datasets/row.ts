import type { Check } from "../checks/check";
import type { ReadImage } from "../images/hold-image";
import { type HeldImage, imagesIn, withImagesNamed } from "../images/image";
import type { JsonObject } from "../json";
import type { ProjectFiles } from "../promptfoo/detect";
import type { Test } from "../promptfoo/test";
import type { Ambiguity, Mapping, SourceKeys } from "./mapping";

/** One step of an agent: a call to a tool, or something that it said on the way. */
export interface Step {
  tool?: string;
  /** As JSON text, exactly as the agent wrote it. */
  arguments?: string;
  result?: string;
  error?: string;
  text?: string;
  /** The call was made in the same message as the one before it. */
  withPrevious?: true;
}

/** A tool that an agent was offered. */
export interface Tool {
  name: string;
  description?: string;
  /** The arguments that a call must have. */
  required?: string[];
}

/** Something that is true of a good answer, and is answered with yes or no. */
export interface Statement {
  /** Absent where the author gave none. */
  id?: string;
  text: string;
  /** Whether the judge may say that it does not apply. Default: only with `promptVersion: 2`. */
  allowNotApplicable?: boolean;
}

export interface ChatMessage {
  role: string;
  content: string;
  images?: HeldImage[];
  /** In a chat that is judged whole, what the assistant did before it said this. */
  steps?: Step[];
}

/** A row's fields under their standard names. Structured answers are held as JSON text. */
export interface RowContent {
  input?: string | ChatMessage[];
  /** Where `input` is a rendered prompt, the row's own, which a prompt edit leaves alone. */
  ownInput?: string;
  output?: string;
  reference?: string | string[];
  contexts?: string[];
  output_a?: string;
  output_b?: string;
  /** By the name of each answer. */
  outputs?: Record<string, string>;
  steps?: Step[];
  /** The first steps were read from the input's messages after the user's last turn. */
  stepsInInput?: true;
  /** Why a target's steps end in calls, and not in an answer. No dataset gives it. */
  endedBy?: "no-result" | "step-limit";
  /** What a target thought before it answered. It is shown, and never judged. */
  thinking?: string;
  /** Present where the row is judged as a whole chat. No dataset gives it. */
  chat?: { scenario?: string; persona?: string; endedBy?: "user" | "turn-limit" };
  expected_steps?: Step[];
  tools?: Tool[];
  rubric?: Statement[];
  checks?: Check[];
  /** For a test of a promptfoo config, whose assertions score the row. No field gives it. */
  test?: Test;
  model?: string;
  model_a?: string;
  model_b?: string;
  label?: string;
  tags?: string[];
}

/** Which row this is, and where it stands in its file. Lines count from 1. */
export interface RowPlace {
  /** Follows the row when lines move, and when its outputs, references or tags change. */
  id: string;
  /** Changes with anything that could change the verdict, so not with the label or the tags. */
  hash: string;
  /** Like `hash`, but of all except the answers. A broken row has none, nor has an older run's. */
  inputHash?: string;
  /** Of the fields beside a stored answer, which only a target reads. A run keeps it if it has one. */
  variablesHash?: string;
  /** Of the label and the tags. A run keeps it if a check reads the row's columns. */
  labelHash?: string;
  line: number;
  endLine: number;
}

export interface Row extends RowPlace {
  kind: "row";
  content: RowContent;
  /** The input without the choices that were added to it. A prompt places those itself. */
  bareInput?: RowContent["input"];
  /** The row as its author wrote it. Read back by itself, it gives the same content. */
  fields: JsonObject;
  mapping: Mapping;
  /** A prompt's variables that stand deeper in the row, as those in a trace's `inputs` do. */
  variables?: JsonObject;
  /** Its tools as they are written, with their schemas. */
  tools?: unknown;
  /** Where its input holds calls, each message as it is written. */
  turns?: unknown[];
  /** The row's own id, when an earlier row has it too. */
  repeatedId?: string;
  /** What the row asks for that will not be done. */
  warnings?: string[];
  /** Why no model can be shown it, as when it holds audio. Checks can still score it. */
  fault?: string;
  /** Why it is an error: it has an assertion that cannot be run. */
  unrunnable?: string;
  /** Why its reference could be misread, which stops a run. It reads on from "This row". */
  doubt?: string;
  /** Its dataset's, for the images that a prompt takes from its fields. */
  readImage?: ReadImage;
}

/** A record that could not be read. It stays in the run as an error, so no mean forgets it. */
export interface BrokenRow extends RowPlace {
  kind: "broken";
  column?: number;
  message: string;
  ambiguity?: Ambiguity;
}

export type DatasetEntry = Row | BrokenRow;

/** A dataset that can be read any number of times: a file, or the text of an editor. */
export interface DatasetSource extends SourceKeys {
  /** The file's name, whose extension tells the format. */
  name: string;
  /** Absent for text that has no file. */
  path?: string;
  /** The folder that its images must stay inside. Default: its repository, else its own folder. */
  root?: string;
  /** Without it, no row can name a file. */
  readImage?: ReadImage;
  /** Without them, a promptfoo config is read as a plain list of tests. */
  files?: ProjectFiles;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** The input as one text; chat messages become a transcript. */
export function inputText({ input }: RowContent): string {
  if (!Array.isArray(input)) return input ?? "";
  return input.map((message) => `${message.role}: ${withImagesNamed(message)}`).join("\n\n");
}

/** Equal for rows that ask the same thing, whatever their letter case and spacing. */
export function plainInput(content: RowContent): string {
  const asked = content.ownInput ?? inputText(content);
  const text = asked.trim().replace(/\s+/g, " ").toLowerCase();
  return [text, ...imagesIn(content.input).map(({ url }) => url)].join(" ");
}

/** The references that are not blank. */
export function referencesOf({ reference }: RowContent): string[] {
  if (!reference) return [];
  return (Array.isArray(reference) ? reference : [reference]).filter((text) => text.trim() !== "");
}

/** Hashes and programs' requests are stored, and were first made without `withPrevious`. */
export function ungrouped(content: RowContent): RowContent {
  if (!content.steps?.some(({ withPrevious }) => withPrevious)) return content;
  return { ...content, steps: content.steps.map(({ withPrevious, ...step }) => step) };
}

export function expectsCalls({ expected_steps }: RowContent): boolean {
  return expected_steps?.some(({ tool }) => tool !== undefined) ?? false;
}

export function holdsAnswer({ output, output_a, output_b, outputs, steps }: RowContent): boolean {
  return (output ?? output_a ?? output_b ?? outputs ?? steps) !== undefined;
}
