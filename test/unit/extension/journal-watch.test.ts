import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { watchJournals } from "../../../src/extension/datasets/journal-watch";
import { scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";

describe("watching journals", () => {
  it("reports one that is deleted, however old", async () => {
    const files = Array.from({ length: 8 }, (_, n) => [`run${n}.jsonl`, "{}\n"]);
    const folder = scratchFolder(Object.fromEntries(files));
    const gone: string[] = [];
    const onGone = (runId: string) => void gone.push(runId);
    const watcher = await watchJournals(folder, { onGrown: () => undefined, onGone });
    rmSync(join(folder, "run0.jsonl"));
    await waitFor("the report", () => gone.length > 0).finally(() => watcher.dispose());
    assert.deepEqual(gone, ["run0"]);
  });
});
