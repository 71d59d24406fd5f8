import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { startModelServer } from "../harness/model-server";
import { PROJECT_ROOT } from "../harness/project";
import { GrowingStore, prose, proseReplies, type ReplyLengths } from "../harness/store-growth";
import { atMost } from "./race/race";

const ROWS = 1000;
const UNCHANGED = 1;
const NEW_OUTPUTS = 5;

/** New outputs are stored twice, in the cache and in the journal, so their length decides. */
const REPLIES: Record<string, ReplyLengths> = {
  "Replies of a line": { output: 50, judge: 60 },
  "Replies of two sentences": { output: 120, judge: 150 },
};

async function measure(title: string, lengths: ReplyLengths): Promise<boolean> {
  const { output, judge } = lengths;
  console.log(`\n${title} (outputs of ${output} characters, reasons of ${judge})`);
  const server = await startModelServer(proseReplies(lengths));
  const store = new GrowingStore(server, ROWS);
  const met: boolean[] = [];
  async function run(what: string, most: number): Promise<void> {
    met.push(atMost(most, (await store.run()).added, `× the dataset's size for ${what}`));
  }
  try {
    await run("the first run", NEW_OUTPUTS);
    await run("an unchanged run", UNCHANGED);
    store.rows[ROWS / 2].input = prose("edited", 80);
    await run("one edited row", UNCHANGED);
    store.setSystemPrompt("Answer the customer's question politely.");
    await run("an edited prompt", NEW_OUTPUTS);
    store.setSystemPrompt(prose("long", 8000));
    await run("a system prompt of 8 KB", NEW_OUTPUTS);
    await run("the same again", UNCHANGED);
  } finally {
    await server.close();
  }
  return met.every(Boolean);
}

export default async () => {
  // The index looks for its WebAssembly beside this file's bundle.
  const wasm = "sql-wasm.wasm";
  copyFileSync(join(PROJECT_ROOT, "node_modules", "sql.js", "dist", wasm), join(__dirname, wasm));
  const met: boolean[] = [];
  for (const [title, lengths] of Object.entries(REPLIES)) met.push(await measure(title, lengths));
  return met.every(Boolean);
};
