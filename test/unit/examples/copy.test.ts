import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { copyExample } from "../../../src/app/datasets/examples";
import { UserError } from "../../../src/core/errors";
import { scratchFolder } from "../../harness/scratch";

const FILES = { "demo.jsonl": '{"input": "Hi"}\n', "demo.judge.yaml": "samples: 2\n" };

function contentOf(folder: string) {
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]),
  );
}

describe("copying an example", () => {
  let installed: string;
  beforeEach(() => (installed = join(scratchFolder(FILES), "demo.jsonl")));

  it("makes the folder, and a dataset and suite that can be edited", async () => {
    chmodSync(installed, 0o444);
    const folder = join(scratchFolder(), "copies");
    const copy = await copyExample(installed, folder);
    assert.deepEqual(copy, { datasetPath: join(folder, "demo.jsonl"), kept: [] });
    assert.deepEqual(contentOf(folder), FILES);
    assert.ok(statSync(copy.datasetPath).mode & 0o200);
  });

  it("keeps an edited file, names it, and restores a missing one", async () => {
    const folder = scratchFolder({ "demo.jsonl": "mine" });
    assert.deepEqual((await copyExample(installed, folder)).kept, ["demo.jsonl"]);
    assert.deepEqual(contentOf(folder), { ...FILES, "demo.jsonl": "mine" });
  });

  it("does not take an untouched copy for an edited one", async () => {
    assert.deepEqual((await copyExample(installed, scratchFolder(FILES))).kept, []);
  });

  it("names a folder that cannot be made", async () => {
    const folder = join(scratchFolder({ copies: "a file" }), "copies");
    await assert.rejects(
      copyExample(installed, folder),
      (error) => error instanceof UserError && error.message.includes(`example to ${folder}:`),
    );
  });
});
