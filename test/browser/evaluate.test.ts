import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scores, startModelServer, type ModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { openWorkbench, type Workbench } from "../harness/workbench";
import {
  answer,
  dialog,
  EVALUATE,
  lens,
  lensLink,
  question,
  rowDetail,
  toast,
} from "./workbench-parts";

const KEY = "sk-test-for-one-origin";

const ROWS = [
  { input: "Where is my order?", output: "It left our depot today and arrives on Friday." },
  { input: "Can I return a gift?", output: "Maybe." },
  { input: "Do you ship to Norway?", output: "Yes, in three to five working days." },
];

// One window serves these tests in turn, as a user's first minutes would.
describe("The packaged extension", () => {
  let folder: string;
  let server: ModelServer;
  let other: ModelServer;
  let workbench: Workbench;

  before(async () => {
    server = await startModelServer((request) =>
      request.text.includes("Maybe.") ? scores(request, 3, "It is vague.") : scores(request, 9),
    );
    other = await startModelServer();
    folder = scratchFolder({
      "support.jsonl": jsonl(ROWS),
      "private.jsonl": jsonl([{ input: "Is it locked?", output: "It is." }]),
      "checked.jsonl": jsonl(ROWS.slice(0, 2)),
      "checked.judge.yaml": "judge: none\nchecks: [{ script: tone.mjs }]\n",
      "tone.mjs": "export default () => 0.75;",
      "large.jsonl": jsonl([1, 2, 3, 4].map((n) => ({ input: `Count to ${n}.`, output: "Done." }))),
    });
    const settings = { "judgelens.confirmAboveCalls": 3 };
    workbench = await openWorkbench({ extension: "packaged", folder, settings });
  });

  after(async () => {
    await workbench?.close();
    await Promise.all([server.close(), other.close()]);
  });

  beforeEach(() => server.requests.splice(0));

  it("judges a right-clicked file with the judge that the user picks", async () => {
    await workbench.rightClickFile("support.jsonl", EVALUATE);
    await workbench.page.getByText("JudgeLens: choose a judge").waitFor();
    await workbench.pick("OpenAI-compatible server");
    await answer(workbench, "address", server.baseUrl);
    await waitFor("the list of models", () => server.requests.length === 1);
    await answer(workbench, "model", "test-judge");

    await workbench.panel.getByText("3 of 3 scored").waitFor();
    await workbench.panel.getByText("7.0", { exact: true }).first().waitFor();
    await lens(workbench, "3.0 / 10").waitFor();
    assert.deepEqual(
      server.requests.map(({ body, url }) => body.model ?? url),
      ["/v1/models", "test-judge", "test-judge", "test-judge"],
    );
  });

  it("calls the judge for one row alone on Re-judge, and shows the new verdict", async () => {
    server.respond = (request) => scores(request, 8, "It will do after all.");
    await lensLink(workbench, "3.0 / 10", "Re-judge").click();

    await lens(workbench, /8\.0 \/ 10.*flipped/).waitFor();
    await rowDetail(workbench).getByText("It will do after all.").first().waitFor();
    assert.equal(server.requests.length, 1);
    assert.match(server.requests[0].text, /Can I return a gift\?/);
  });

  it("shows the verdicts again after a reload, with no call", async () => {
    await workbench.reload();
    await lens(workbench, /8\.0 \/ 10.*flipped/).waitFor();
    await workbench.panel.getByText("3 of 3 scored").waitFor();
    assert.equal(server.requests.length, 0);
  });

  it("asks before more calls than the limit, and can be cancelled", async () => {
    const asking = dialog(workbench, "Make 4 calls");
    await workbench.rightClickFile("large.jsonl", EVALUATE);
    await asking.getByRole("button", { name: "Cancel" }).click();

    server.respond = () => new Promise(() => {});
    await workbench.rightClickFile("large.jsonl", EVALUATE);
    await asking.waitFor();
    assert.equal(server.requests.length, 0);
    await asking.getByRole("button", { name: "Evaluate" }).click();
    await waitFor("the calls", () => server.requests.length === 4);

    const progress = toast(workbench, "Judging large.jsonl");
    await progress.getByRole("button", { name: "Cancel" }).press("Enter");
    await workbench.panel.getByText("Cancelled.", { exact: true }).waitFor();
  });

  it("asks for a key when the server refuses, and shows the server's words as text", async () => {
    const refusal = { error: { message: "Please [sign in](command:workbench.action.quit)." } };
    server.respond = (request) =>
      request.headers.authorization === `Bearer ${KEY}`
        ? scores(request, 6)
        : { status: 401, body: refusal };
    await workbench.rightClickFile("private.jsonl", EVALUATE);

    const refused = toast(workbench, "sign in");
    await refused.waitFor();
    assert.equal(await refused.locator("a[href^='command:']").count(), 0);
    await refused.getByRole("button", { name: "Enter API Key" }).press("Enter");
    await answer(workbench, new URL(server.baseUrl).origin, KEY);
    await workbench.panel.getByText("1 of 1 scored").waitFor();
  });

  it("sends that key to no other origin, and stores it in no file", async () => {
    writeFileSync(join(folder, "support.judge.yaml"), `baseUrl: ${other.baseUrl}\n`);
    await workbench.rightClickFile("support.jsonl", EVALUATE);
    await dialog(workbench, "Send your key").getByRole("button", { name: "Without a Key" }).click();
    await workbench.panel.getByText("3 of 3 scored").waitFor();

    assert.deepEqual(
      other.requests.map(({ headers }) => headers.authorization),
      [undefined, undefined, undefined],
    );
    const files = readdirSync(folder, { recursive: true, withFileTypes: true });
    for (const file of files.filter((entry) => entry.isFile())) {
      assert.ok(!readFileSync(join(file.parentPath, file.name), "utf8").includes(KEY), file.name);
    }
  });

  it("forgets a key that is removed", async () => {
    await workbench.runCommand("Set or Remove API Key");
    await workbench.page.getByText("JudgeLens: API keys").waitFor();
    await workbench.pick(`Remove the key for ${new URL(server.baseUrl).origin}`);
    await toast(workbench, "has been removed").waitFor();

    await workbench.openFile("private.jsonl");
    await lensLink(workbench, "6.0 / 10", "Re-judge").click();
    await toast(workbench, "sign in").waitFor();
    assert.equal(server.requests[0].headers.authorization, undefined);
  });

  it("runs a script once the user agrees, and shows its verdicts as stale after an edit", async () => {
    await workbench.openFile("checked.jsonl");
    await workbench.rightClickFile("checked.jsonl", EVALUATE);
    await dialog(workbench, "tone.mjs").getByRole("button", { name: "Run the Code" }).click();
    await workbench.panel.getByText("2 of 2 scored").waitFor();
    await lens(workbench, "0.75 / 1").first().waitFor();

    await workbench.openFile("tone.mjs");
    await workbench.page.keyboard.press("Control+End");
    await workbench.page.keyboard.type(" // edited");
    await workbench.page.keyboard.press("Control+s");
    await workbench.openFile("checked.jsonl");
    await lens(workbench, /stale/i).first().waitFor();
  });
});

describe("The packaged extension in Restricted Mode", () => {
  it("makes no call, and says why", async () => {
    const server = await startModelServer();
    const folder = scratchFolder({
      "support.jsonl": jsonl(ROWS),
      "support.judge.yaml": `judge: openai-compatible:test-judge\nbaseUrl: ${server.baseUrl}\n`,
    });
    const workbench = await openWorkbench({
      extension: "packaged",
      folder,
      trusted: false,
      env: { OLLAMA_HOST: new URL(server.baseUrl).origin },
    });
    try {
      await workbench.rightClickFile("support.jsonl", EVALUATE);
      await toast(workbench, "Restricted Mode").waitFor();
      await workbench.runCommand("Clear All Notifications");
      await workbench.runCommand("Check Judge");
      await toast(workbench, "Restricted Mode").waitFor();

      await workbench.runCommand("Choose Judge");
      await question(workbench, "choose a judge").waitFor();
      await workbench.pick("OpenAI-compatible server");
      await answer(workbench, "address", server.baseUrl);
      await answer(workbench, "model", "test-judge");
      await toast(workbench, "test-judge now judges").waitFor();
      assert.equal(server.requests.length, 0);
    } finally {
      await workbench.close();
      await server.close();
    }
  });
});
