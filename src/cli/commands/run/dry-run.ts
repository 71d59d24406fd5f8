import { type DatasetRequest, planRequest, rowRequests } from "../../../app";
import { UserError } from "../../../core/errors";
import { piecesOf } from "../../../core/images/image";
import type { Message } from "../../../core/models/model";
import { plural } from "../../../core/runs/wording";
import { requestParts, requestTitle, type RowRequests } from "../../../core/view-models/requests";
import { paragraphs } from "../../output/listing";
import { plain, print, styled } from "../../output/terminal";

const JSON_FORMAT = 1;

export interface DryRunFlags {
  dryRun?: boolean;
  /** Among the rows that would be judged, from 1. */
  row?: number;
  json?: boolean;
}

/** Prints what each variant would send for one row. It calls nothing and writes nothing. */
export async function printRequests(request: DatasetRequest, flags: DryRunFlags): Promise<void> {
  const { row: number = 1 } = flags;
  const plans = await planRequest(request);
  const variants: RowRequests[] = [];
  for (const plan of plans) {
    const row = plan.rows[number - 1];
    if (!row)
      throw new UserError(`--row ${number} is past the run's ${plural(plan.rows.length, "row")}.`);
    variants.push(await rowRequests(plan, row, request));
  }
  if (flags.json) return print(JSON.stringify({ format: JSON_FORMAT, variants }));
  const [{ rows, source }] = plans;
  const heading = `Row ${number} of ${rows.length}, on line ${variants[0]?.line} of ${plain(source.name)}. Nothing was called.`;
  print(paragraphs([[heading], ...variants.flatMap(describeVariant)]));
}

function describeVariant({ variant, requests, notes }: RowRequests): string[][] {
  const prefix = variant === undefined ? "" : `${variant}: `;
  return [
    ...requests.map((request) => [
      styled("bold", plain(prefix + requestTitle(request, requests))),
      ...request.messages.flatMap((message) => block(message.role, textOf(message))),
      ...requestParts(request).flatMap(({ title, json }) => block(title.toLowerCase(), json)),
    ]),
    notes.map((note) => plain(prefix + note)),
  ];
}

function textOf({ toolCalls = [], ...message }: Message): string {
  const text = piecesOf(message)
    .map((piece) => (typeof piece === "string" ? piece : `[image ${piece.name ?? piece.url}]`))
    .join("");
  const calls = toolCalls.map((call) => `${call.name}(${call.arguments})`);
  return [...(text === "" ? [] : [text]), ...calls].join("\n");
}

/** Indented, so that no line of a row's text can pass for a title. */
function block(title: string, text: string): string[] {
  const lines = text
    .split("\n")
    .map((line) => `    ${plain(line.replaceAll("\t", "    "))}`.trimEnd());
  return [styled("dim", `  ${title}`), ...lines];
}
