import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { planRun } from "../../../src/app/plan/plan";
import { locate } from "../../../src/app/plan/suite-files";
import { loadPrompt } from "../../../src/app/prompts/load-prompt";
import { Workspace } from "../../../src/app/workspace/workspace";
import { scratchFolder } from "../../harness/scratch";

function linkTo(folder: string, link = join(scratchFolder(), "link")): string {
  symlinkSync(folder, link, "junction");
  return link;
}

const nameIn = (root: string, path: string) => new Workspace(root).datasetName({ name: "", path });

describe("another spelling of a path", () => {
  it("names the same dataset when the project is reached through a link", () => {
    const root = scratchFolder({ "evals/a.jsonl": "" });
    assert.equal(nameIn(root, join(linkTo(root), "evals", "a.jsonl")), "evals/a.jsonl");
    assert.equal(nameIn(linkTo(root), join(root, "evals", "new.jsonl")), "evals/new.jsonl");
  });

  it("leaves its own name to a link inside the project", () => {
    const root = scratchFolder();
    const link = linkTo(scratchFolder({ "a.jsonl": "" }), join(root, "data"));
    assert.equal(nameIn(root, join(link, "a.jsonl")), "data/a.jsonl");
  });

  it("heeds letter case only where the file system does", () => {
    const root = scratchFolder({ "a.jsonl": "" });
    const typed = join(root, "A.jsonl");
    assert.equal(nameIn(root, typed), existsSync(typed) ? "a.jsonl" : "A.jsonl");
  });

  it("finds the suite that names the dataset in another way", async () => {
    const link = join(scratchFolder(), "link");
    const suite = `dataset: ${JSON.stringify(join(link, "a.jsonl"))}\nsamples: 3\n`;
    const root = scratchFolder({ "a.jsonl": "", "a.judge.yaml": suite });
    linkTo(root, link);
    assert.equal((await locate(join(root, "a.jsonl"))).suite?.samples, 3);
  });
});

describe("a checkout with CRLF", () => {
  function checkouts(files: Record<string, string>, name: string): string[] {
    return ["\n", "\r\n"].map((end) => {
      const entries = Object.entries(files).map(([key, text]) => [key, text.replaceAll("\n", end)]);
      const path = join(scratchFolder(Object.fromEntries(entries)), name);
      assert.equal(readFileSync(path, "utf8").includes("\r"), end === "\r\n");
      return path;
    });
  }

  const DATASETS = {
    "a.jsonl": '{"input":"One","output":"Two"}\n',
    "a.json": '[\n{"input":"One",\n"output":"Two"}\n]\n',
    "a.csv": 'input,output\n"One\nmore",Two\n',
    "a.yaml": "- input: |\n    One\n    more\n  output: Two\n",
  };
  for (const [name, text] of Object.entries(DATASETS)) {
    it(`has the same rows and settings, in ${name}`, async () => {
      const files = { [name]: text, "a.judge.yaml": "judge: offline\ninstructions: |\n  A\n  B\n" };
      const [lf, crlf] = await Promise.all(
        checkouts(files, name).map(async (path) => {
          const plan = await planRun({
            source: fileSource(path),
            suite: (await locate(path)).suite,
          });
          return [plan.rows.length, plan.datasetFingerprint, plan.fingerprint];
        }),
      );
      assert.deepEqual(crlf, lf);
      assert.equal(lf[0], 1);
    });
  }

  it("has the same prompt", async () => {
    const paths = checkouts({ "p.md": "Be brief.\n\n{{input}}\n" }, "p.md");
    const [lf, crlf] = await Promise.all(paths.map((path) => loadPrompt(path, {})));
    assert.equal(crlf.fingerprint, lf.fingerprint);
  });
});
