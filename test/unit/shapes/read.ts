import assert from "node:assert/strict";
import { readDataset } from "../../../src/core/datasets/read-dataset";
import { asText } from "../../../src/core/json";
import { jsonl } from "../../harness/scratch";

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const system = (content) => ({ role: "system", content });

/** Also holds every row to its promise: its fields, read back, give the same content. */
export async function readText(name: string, text: string, fields?) {
  const notices: string[] = [];
  const rows = await entriesOf(name, text, fields, notices);
  for (const row of rows.filter(({ kind }) => kind === "row")) {
    // Twice, because a file's only object may be taken for a wrapper of rows.
    const again = await entriesOf("again.jsonl", `${asText(row.fields)}\n`.repeat(2), fields, []);
    assert.deepEqual(
      again.map(({ content }) => content),
      [row.content, row.content],
    );
  }
  return { rows, notices };
}

async function entriesOf(name, text, fields, notices) {
  const source = { name, fields, open: () => [Buffer.from(text)] };
  const entries = [];
  for await (const entry of readDataset(source, (notice) => notices.push(notice))) {
    entries.push(entry);
  }
  return entries;
}

export async function readRow(row: object, fields?) {
  const { rows } = await readText("rows.jsonl", jsonl([row]), fields);
  assert.equal(rows.length, 1);
  return rows[0];
}

export async function readTable(table: string[][], fields?) {
  const lines = table.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`));
  return (await readText("rows.csv", lines.join("\n"), fields)).rows;
}

export function readJson(value: unknown, name = "rows.json", fields?) {
  return readText(name, JSON.stringify(value, null, 2), fields);
}
