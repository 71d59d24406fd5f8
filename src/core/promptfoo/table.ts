import { assertionInCell } from "../datasets/shapes/assertions/claims";
import { tagsIn } from "../datasets/shapes/promptfoo";
import { asText, type JsonObject } from "../json";
import type { Entry } from "./config";
import { isNear } from "./typos";

const CONFIG_COLUMN = /^__config:__expected(\d*):threshold$/;
const OWN_COLUMNS = /^__(prefix|suffix|description|providerOutput|metric|threshold)$/;
const THRESHOLDS = new Map([
  ["similar", 0.8],
  ["levenshtein", 0.75],
  ["cost", 0.75],
  ["latency", 0.75],
]);

/** A line of a CSV file, as the test that it stands for. */
export function testInTable(line: Entry): Entry {
  const vars: [string, string][] = [];
  const metadata: [string, unknown][] = [];
  const assert: JsonObject[] = [];
  const thresholds = new Map<number, string>();
  const own: Record<string, string> = {};
  for (const [heading, value] of Object.entries(line.map())) {
    const [column, cell] = [heading.trim(), asText(value ?? "")];
    const [, configured] = CONFIG_COLUMN.exec(column) ?? [];
    const isSpecial =
      /^__(expected|metadata)/.test(column) || configured !== undefined || OWN_COLUMNS.test(column);
    if (!isSpecial && column.startsWith("_") && isNear(column.replace(/\d+$/, ""), "__expected"))
      throw line.error(`The column "${column}" holds no assertions. Did you mean "__expected"?`);
    if (!isSpecial) vars.push([column, cell]);
    else if (cell.trim() === "") continue;
    else if (column.startsWith("__expected")) assert.push(assertionIn(cell.trim()));
    else if (configured !== undefined) thresholds.set(Number(configured || 1) - 1, cell);
    else if (column.endsWith("[]"))
      metadata.push([column.slice("__metadata:".length, -2), tagsIn(cell)]);
    else if (column.startsWith("__metadata:"))
      metadata.push([column.slice("__metadata:".length), cell]);
    else own[column.slice(2)] = cell;
  }
  const { prefix, suffix, metric, description, providerOutput, threshold } = own;
  return line.with({
    description,
    providerOutput,
    threshold,
    vars: Object.fromEntries(vars),
    metadata: Object.fromEntries(metadata),
    options: { ...(prefix && { prefix }), ...(suffix && { suffix }) },
    assert: assert.map((one, at) => ({
      ...one,
      metric,
      threshold: thresholds.get(at) ?? one.threshold,
    })),
  });
}

/** A table has thresholds of its own where a cell gives none, and names a script by its file alone. */
function assertionIn(cell: string): JsonObject {
  if (/^file:\/\/.*\.py(:\w+)?$/.test(cell)) return { type: "python", value: cell };
  if (/^file:\/\/.*\.[cm]?[jt]s$/.test(cell)) return { type: "javascript", value: cell };
  const assertion = assertionInCell(cell);
  const usual = THRESHOLDS.get(asText(assertion.type).replace(/^not-/, ""));
  return { ...assertion, threshold: assertion.threshold ?? usual };
}
