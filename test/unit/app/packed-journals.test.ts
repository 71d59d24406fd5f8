import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RunCatalog, Workspace } from "../../../src/app";
import { openRun } from "../../../src/app/history/stored-runs";
import { FileCache } from "../../../src/store/caches";
import { unusedImages } from "../../../src/store/image-files";
import { JournalFile, withJournal } from "../../../src/store/journal-file";
import { packJournal } from "../../../src/store/journal-packer";
import { deletedPath, journalPath, newRunId } from "../../../src/store/journal-paths";
import { JournalWriter } from "../../../src/store/journal-writer";
import { bytesIn } from "../../../src/store/store-space";
import { startModelServer } from "../../harness/model-server";
import { scratchFolder } from "../../harness/scratch";
import { GrowingStore, prose, proseReplies } from "../../harness/store-growth";

const ROWS = 250;
const asStored = (value) => JSON.parse(JSON.stringify(value));

describe("packed journals", () => {
  let grown: GrowingStore;
  let runs;
  let workspace: Workspace;
  let catalog: RunCatalog;
  const idOf = (name: string) => runs[name].view.header.runId;
  const pathOf = (name: string) => journalPath(workspace.store, { runId: idOf(name) });
  const runBytes = () => bytesIn(join(workspace.store, "runs"));

  async function assertWhole(...names: string[]): Promise<void> {
    for (const name of names) {
      const view = await openRun(workspace, idOf(name));
      assert.deepEqual([view.overview().state, view.rows().length], ["complete", ROWS]);
      for (const record of runs[name].records) {
        assert.deepEqual(asStored((await view.detail(record.id)).records), [asStored(record)]);
      }
    }
  }

  before(async () => {
    const server = await startModelServer(proseReplies({ output: 30, judge: 30 }));
    grown = new GrowingStore(server, ROWS);
    grown.rows[3].input = 'Größe 日本語 😀\t"line":5,"outcome":\n@';
    runs = { first: await grown.run(), unchanged: await grown.run() };
    grown.rows[7].input = prose("edited", 80);
    grown.rows.unshift(grown.rows.pop());
    runs.editedRow = await grown.run();
    grown.setSystemPrompt(prose("long", 1000));
    runs.editedPrompt = await grown.run();
    await server.close();
  });

  beforeEach(() => {
    workspace = new Workspace(scratchFolder());
    catalog = new RunCatalog(workspace);
    cpSync(grown.workspace.store, workspace.store, { recursive: true });
  });

  it("add less than the dataset when replies are cached, and 5 times that when they are short and new", () => {
    assert.ok(runs.unchanged.added <= 1, String(runs.unchanged.added));
    assert.ok(runs.editedRow.added <= 1, String(runs.editedRow.added));
    assert.equal(runs.editedPrompt.view.overview().summary.calls, 2 * ROWS);
    assert.ok(runs.editedPrompt.added <= 5, String(runs.editedPrompt.added));
  });

  it("give back every request and reply, without the cache", async () => {
    rmSync(join(workspace.store, "cache"), { recursive: true });
    await assertWhole(...Object.keys(runs));
  });

  it("survive the deletion of the run that they refer to, also while they are open", async () => {
    const open = process.platform === "win32" ? undefined : new JournalFile(pathOf("unchanged"));
    const before = runBytes();
    const { bytes } = await catalog.delete(idOf("first"));
    assert.ok(bytes > 0);
    assert.equal(bytes, before - runBytes());
    assert.equal(readdirSync(join(workspace.store, "runs")).length, 3);
    await assertWhole("unchanged", "editedRow");
    assert.equal(open?.part(0, Infinity).length, open?.size);
    open?.close();
  });

  it("are pruned down to what the kept runs need, and say about how much that frees", async () => {
    await catalog.name(idOf("editedRow"), "kept");
    const before = runBytes();
    const plan = await catalog.planPrune({ keep: 0 });
    const { bytes } = await catalog.prune(plan);
    assert.equal(bytes, before - runBytes());
    assert.ok(Math.abs(plan.bytes / bytes - 1) < 0.15, `${plan.bytes} for ${bytes}`);
    assert.ok(bytes > before / 2);
    await assertWhole("editedRow");
  });

  it("keep a deleted run's lines while another process may be referring to them", async () => {
    const packing = `${pathOf("editedPrompt")}.0a0a.tmp`;
    writeFileSync(packing, "");
    await catalog.delete(idOf("first"));
    // That process puts in place a journal that it packed before the deletion.
    cpSync(journalPath(grown.workspace.store, { runId: idOf("unchanged") }), pathOf("unchanged"));
    rmSync(packing);
    await assertWhole("unchanged");
    await catalog.prune(await catalog.planPrune());
    assert.equal(existsSync(deletedPath(pathOf("first"))), false);
    await assertWhole("unchanged");
  });

  it("never read as complete once rows are lost, and lend no damaged line", async () => {
    const { blocks } = withJournal(pathOf("first"), ({ blocks }) => ({ blocks }));
    const bytes = readFileSync(pathOf("first"));
    bytes[blocks[0].position + blocks[0].tableBytes + 100] ^= 1;
    writeFileSync(pathOf("first"), bytes);
    const { header } = runs.first.view;
    const again = { ...header, runId: newRunId() };
    const writer = new JournalWriter(workspace.store, again);
    runs.first.records.forEach((record) => writer.addRow(record));
    writer.end({ state: "complete", notices: [], durationMs: 1 });
    writer.close();
    const plain = readFileSync(journalPath(workspace.store, again));
    assert.ok(await packJournal(workspace.store, again));
    const unpacked = withJournal(journalPath(workspace.store, again), (one) =>
      one.part(0, Infinity),
    );
    assert.ok(unpacked.equals(plain));

    for (const name of ["first", "unchanged"]) {
      const view = await openRun(workspace, idOf(name));
      assert.equal(view.overview().state, "unfinished");
      assert.ok(view.rows().length > ROWS / 2 && view.rows().length < ROWS);
    }
  });

  it("keep their images from being pruned", async () => {
    const name = `${"a".repeat(32)}.png`;
    const image = join(workspace.store, "runs", "images-v1", name);
    cpSync(pathOf("first"), image);
    const header = { ...runs.first.view.header, runId: newRunId() };
    const writer = new JournalWriter(workspace.store, header);
    writer.addRow({ ...runs.first.records[0], content: { input: `image:${name}` } });
    writer.close();
    assert.ok(await packJournal(workspace.store, header));
    assert.deepEqual(await unusedImages(workspace.store, []), []);
    assert.deepEqual(await unusedImages(workspace.store, [header.runId]), [image]);
  });
});

it("gives back each kind of cached reply with its fields in their order", () => {
  const said = { judge: "a:b", reply: 'Say "yes".' };
  const usage = { inputTokens: 0, outputTokens: 2 };
  const kinds = [
    [said],
    [{ ...said, usage, cost: 0, priceDate: "2026-01-01", latencyMs: 5 }],
    [{ ...said, toolCalls: [{ id: "1", name: "f", arguments: "{}" }], latencyMs: 0 }],
    [{ ...said, usage, latencyMs: 5, mended: true }],
    [{ ...said, usage: { ...usage, cachedTokens: 1 } }],
    [{ ...said, problem: "No score." }, said],
  ];
  const replies = kinds.map((attempts) => ({ attempts, at: "2026-12-25T11:39:44.917Z" }));
  const cache = new FileCache(scratchFolder());
  for (const reply of replies) cache.put("ab", reply);
  const expected = replies.map((reply) => ({ key: "ab", ...reply }));
  assert.equal(JSON.stringify([...cache.get("ab")]), JSON.stringify(expected));
  cache.close();
});
