// From a body that has passed its schema to what the use cases take.

import { entriesOf, type Order, type OrderSettings, textSource } from "../app";
import { type Check, schemaOf } from "../core/checks/check";
import { readCheck } from "../core/checks/read-check";
import { hasSchema, schemaFaults } from "../core/checks/schema-faults";
import type { DatasetSource } from "../core/datasets/row";
import { checkSuite } from "../core/suite/check-suite";
import { judgeFilesIn } from "../core/suite/judge-files";
import { invalid, tooLarge } from "./refusal";
import type { DatasetBody } from "./request-schemas";
import { placeOf } from "./route";

/** Compiling a schema holds up every other request. */
const LONGEST_SCHEMA = 8000;
/** Each entry of these lists adds to the work on every row. */
const LONGEST_LISTS = { criteria: 100, rubric: 1000, checks: 1000 };

export async function checkSettings(settings: OrderSettings): Promise<void> {
  const { judge, ...suite } = settings;
  for (const [name, limit] of Object.entries(LONGEST_LISTS)) {
    const list = (suite as Record<string, unknown>)[name];
    if (!Array.isArray(list) || list.length <= limit) continue;
    throw tooLarge(`${name} has ${list.length} entries, and the limit is ${limit}. Send fewer.`);
  }
  const [mistake] = checkSuite(suite).mistakes;
  if (mistake) throw invalid(`${placeOf(mistake.path)} ${mistake.message}`);
  const [file] = judgeFilesIn(suite);
  if (file)
    throw invalid(`${placeOf(file.path)} names a file, and the service reads none. Send its text.`);
  const checks = suite.checks?.map(readCheck);
  const script = checks?.findIndex(({ type }) => type === "script") ?? -1;
  if (script >= 0) throw invalid(`checks.${script} is a script, and the service runs no code.`);
  if (!hasSchema(checks)) return;
  requireShortSchemas(checks);
  const [found] = await schemaFaults(checks);
  if (found) throw invalid(`checks.${found.index} ${found.fault}.`);
}

export async function orderFrom(body: DatasetBody, mostRows: number): Promise<Order> {
  const { rows, text, format, name = "rows", ...given } = body;
  if ((rows === undefined) === (text === undefined)) throw invalid("Give either rows or text.");
  if (rows && format) throw invalid("format goes with text, not with rows. Leave it out.");
  await checkSettings(given);
  const stem = name.replace(/\.(jsonl|json|csv|tsv)$/, "");
  const order = {
    // The prefix keeps these runs out of the history of any file of that name.
    name: `service:${stem}.${format ?? "jsonl"}`,
    text: text ?? rows?.map((row) => `${JSON.stringify(row)}\n`).join("") ?? "",
    settings: { ...given, experiment: given.experiment ?? stem },
  };
  await requireModest(sourceOf(order), mostRows);
  return order;
}

export function sourceOf({ name, text, settings }: Order): DatasetSource {
  return { ...textSource(name, text), fields: settings.fields };
}

async function requireModest(source: DatasetSource, mostRows: number): Promise<void> {
  let rows = 0;
  for await (const entry of entriesOf(source)) {
    if (++rows > mostRows) throw tooLarge(`This takes at most ${mostRows} rows. Send fewer.`);
    if (entry.kind === "row") requireShortSchemas(entry.content.checks ?? []);
  }
}

function requireShortSchemas(checks: Check[]): void {
  const length = JSON.stringify(checks.flatMap((check) => schemaOf(check) ?? [])).length;
  if (length <= LONGEST_SCHEMA) return;
  throw tooLarge(
    `The JSON Schemas of some checks are over ${LONGEST_SCHEMA} characters. Cut them.`,
  );
}
