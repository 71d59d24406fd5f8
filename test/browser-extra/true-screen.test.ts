import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { explainFailure } from "../harness/explain-failures";
import { type ModelServer, startModelServer } from "../harness/model-server";
import { byContent, respondAs, type Step, stepsFor } from "../harness/reference-model";
import { jsonl, scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { openWorkbench, type Workbench } from "../harness/workbench";
import { answer, EVALUATE, lens, lensLink, question, toast } from "../browser/workbench-parts";

const SEEDS = [7, 24, 45];
const SEQUENCES = SEEDS.map((seed) => stepsFor(seed, 14, { without: ["rename"] }));
const answers = (count) =>
  Array.from({ length: count }, (_, n) => ({ input: `Question ${n}?`, output: "Answer 2." }));

describe("What the screen says", () => {
  let folder: string;
  let server: ModelServer;
  let workbench: Workbench;
  let refused: number | undefined;

  const status = () => workbench.page.locator('.statusbar-item[id^="judgelens"]');
  const press = (name) => workbench.panel.getByRole("button", { name, exact: true }).click();

  before(async () => {
    server = await startModelServer();
    const target = `target:\n  model: openai-compatible:writer\n  baseUrl: ${server.baseUrl}\n`;
    folder = scratchFolder({
      ...Object.fromEntries(SEEDS.map((seed, at) => [`seed-${seed}.jsonl`, SEQUENCES[at][0].text])),
      "many.jsonl": jsonl(answers(40)),
      "orders.jsonl": jsonl([1, 2].map((n) => ({ input: `Question ${n}?` }))),
      "orders.judge.yaml": `dataset: orders.jsonl\nprompt: reply.prompty\n${target}`,
      "reply.prompty": '---\nname: reply\n---\nuser:\n{% include "tone.md" %} {{ input }}\n',
      "tone.md": "Tone 1.",
      "pair.jsonl": jsonl(answers(3).slice(1)),
    });
    const settings = {
      "judgelens.judge": "openai-compatible:judge",
      "judgelens.baseUrl": server.baseUrl,
      "judgelens.confirmAboveCalls": 1000,
      "files.autoSave": "off",
      "files.simpleDialog.enable": true,
      "workbench.editor.closeEmptyGroups": false,
      "editor.autoClosingBrackets": "never",
      "editor.autoClosingQuotes": "never",
      "editor.autoSurround": "never",
      "editor.autoIndent": "none",
    };
    workbench = await openWorkbench({ extension: "development", folder, settings });
  });

  after(async () => {
    await workbench?.close();
    await server.close();
  });

  beforeEach(() => {
    refused = undefined;
    server.respond = respondAs(() => refused);
  });

  afterEach(explainFailure);

  afterEach(async () => {
    await workbench.runCommand("Clear All Notifications");
    await workbench.runCommand("View: Close All Editors");
  });

  /** Beside the panel, which would otherwise be covered. */
  async function open(file: string) {
    await workbench.runCommand("View: Focus First Editor Group");
    await workbench.openFile(file);
  }

  /** From the top of the file down. */
  async function lenses() {
    const all = await lens(workbench, /./).all();
    const tops = await Promise.all(all.map((one) => one.evaluate((node) => node.offsetTop)));
    return all.toSorted((one, other) => tops[all.indexOf(one)] - tops[all.indexOf(other)]);
  }

  async function take(step: Step, before: Step | undefined, file: string) {
    const { page } = workbench;
    const { action } = step;
    refused = step.refused;
    if (action === "retry") return press("Retry");
    if (action === "evaluate")
      return before ? press("Run") : workbench.rightClickFile(file, EVALUATE);
    if (action === "re-judge") {
      const calls = server.requests.length;
      const isFresh = /\d/.test(before.expected.lenses[step.row]);
      await (await lenses())[step.row].locator("a", { hasText: /^(Re-judge|Judge)$/ }).click();
      if (isFresh) await waitFor("the call", () => server.requests.length > calls);
      return;
    }
    await workbench.runCommand("View: Focus First Editor Group");
    if (action === "save dataset") await page.keyboard.press("Control+s");
    else if (action === "close" || action === "reload") {
      await workbench.runCommand("View: Revert and Close Editor");
      if (action === "reload") await workbench.reload();
      await open(file);
    } else if (step.text !== before.text) {
      await page.keyboard.press("Control+a");
      await page.keyboard.insertText(step.text);
    }
  }

  async function check({ action, expected }: Step) {
    // A row whose question was rewritten may show its former verdict as stale, which does not count.
    const plain = (titles) =>
      byContent(
        titles.map((title) => /^\s*(Error|\d+\.\d)/.exec(title)?.[1] ?? "none"),
        expected,
      );
    const wanted = {
      lenses: plain(expected.lenses),
      status: `${expected.mean} / 10 · ${expected.coverage}`,
      coverage: expected.coverage,
      mean: expected.mean,
      listed: expected.counted.length,
    };
    let seen;
    async function look() {
      const { panel } = workbench;
      const titles = await Promise.all((await lenses()).map((one) => one.innerText()));
      seen = {
        lenses: plain(titles.some((title) => title.includes("Judging")) ? [] : titles),
        status: /\S+ \/ 10 · \d of \d scored/.exec((await status().allInnerTexts()).join())?.[0],
        coverage: await panel.locator(".covered").first().innerText(),
        mean: await panel.getByRole("group", { name: "Mean score" }).locator("strong").innerText(),
        listed: Number(await panel.locator(".row").first().getAttribute("aria-setsize")),
      };
      return isDeepStrictEqual(seen, wanted);
    }
    await waitFor(`the screen after ${action}`, look).catch((error) => {
      assert.deepEqual(seen, wanted, `after ${action}`);
      throw error;
    });
  }

  for (const [at, steps] of SEQUENCES.entries()) {
    const file = `seed-${SEEDS[at]}.jsonl`;
    it(`stays true through: ${steps.map(({ action }) => action).join(", ")}`, async () => {
      await open(file);
      for (const [place, step] of steps.entries()) {
        await take(step, steps[place - 1], file);
        await check(step);
      }
      await workbench.screenshot(`true-screen-${SEEDS[at]}`);

      const { text, expected } = steps.at(-1);
      const path = join(folder, `seed-${SEEDS[at]}.results.jsonl`);
      await workbench.runCommand("Export Results");
      await question(workbench, "Export the results").waitFor();
      const input = workbench.page.locator(".quick-input-box input");
      await waitFor("the name", async () => (await input.inputValue()).endsWith(".results.jsonl"));
      await workbench.page.keyboard.press("Enter");
      await waitFor("the export", () => existsSync(path));
      const exported = readFileSync(path, "utf8")
        .trim()
        .split("\n")
        .map((row) => {
          const { line, score } = JSON.parse(row);
          const asked = /Question (\d)/.exec(text.split("\n")[line - 1])[1];
          return `${asked}: ${score === null ? null : Math.round(1 + 9 * score)}`;
        });
      assert.deepEqual(exported.sort(), expected.counted);
      await workbench.runCommand("View: Focus First Editor Group");
      await workbench.runCommand("View: Revert and Close Editor");
    });
  }

  it("keeps a verdict when its re-judge fails, and says what failed, and that a row has gone", async () => {
    await open("pair.jsonl");
    await workbench.rightClickFile("pair.jsonl", EVALUATE);
    await status().getByText("4.5 / 10 · 2 of 2 scored").waitFor();
    refused = 2;
    await lensLink(workbench, "4.0 / 10", "Re-judge").click();
    await toast(workbench, /The re-judge failed, so the row keeps its verdict.*Refused/).waitFor();
    await lens(workbench, /4\.0 \/ 10.*re-judge failed/).waitFor();
    await workbench.panel.getByText("The last re-judge failed,").waitFor();
    await status().getByText("4.5 / 10 · 2 of 2 scored").waitFor();
    await workbench.screenshot("true-screen-failed-re-judge");

    writeFileSync(join(folder, "pair.jsonl"), jsonl(answers(3).slice(2)));
    await status().getByText("5.0 / 10 · 1 of 1 scored · 1 row removed").waitFor();
    await workbench.panel.getByText("This row is no longer in the dataset.").waitFor();
  });

  it("stops a run that a notification started after its tab had closed", async () => {
    server.respond = () => ({ status: 401 });
    await open("many.jsonl");
    await workbench.rightClickFile("many.jsonl", EVALUATE);
    const offer = toast(workbench, "Enter API Key").getByRole("button", { name: "Enter API Key" });
    await offer.waitFor();
    await workbench.runCommand("View: Close All Editors");

    server.respond = () => new Promise(() => {});
    server.requests.splice(0);
    await offer.click();
    await answer(workbench, "key", "test-key");
    await waitFor("the calls", () => server.requests.length > 0);
    await workbench.runCommand("Stop Judging");
    await workbench.panel.getByText("Cancelled.", { exact: true }).waitFor();
    assert.ok(server.requests.length < 40);
  });

  it("fills the status bar after a reload, and marks verdicts stale when an include or the criteria change", async () => {
    await open("orders.jsonl");
    await workbench.rightClickFile("orders.judge.yaml", EVALUATE);
    await status().getByText("3.5 / 10 · 2 of 2 scored").waitFor();
    await workbench.page.getByRole("tab", { name: "JudgeLens" }).last().click();
    await workbench.reload();
    await status().getByText("3.5 / 10 · 2 of 2 scored").waitFor();
    await workbench.runCommand("View: Close All Editors");
    await open("reply.prompty");
    await workbench.reload();
    await status().getByText("3.5 / 10 · 2 of 2 scored").waitFor();

    writeFileSync(join(folder, "tone.md"), "Tone 2.");
    await open("orders.jsonl");
    await lens(workbench, /Stale: was 3\.0 \/ 10.*prompt or target changed/).waitFor();
    await status().getByText("Stale: was 3.5 / 10").waitFor();

    writeFileSync(join(folder, "tone.md"), "Tone 1.");
    await open("reply.prompty");
    await lens(workbench, /Judge on save(?!.*Stale).*3\.5 \/ 10/).waitFor();
    const suite = join(folder, "orders.judge.yaml");
    const before = readFileSync(suite, "utf8");
    writeFileSync(suite, `${before}criteria: [correctness]\n`);
    await lens(workbench, /Judge on save.*Stale: was 3\.5 \/ 10/).waitFor();
    writeFileSync(suite, before);
  });

  it("says why a save has no verdict, and judges it on Try Again", async () => {
    refused = 0;
    writeFileSync(join(folder, "tone.md"), "Tone 3.");
    await open("reply.prompty");
    await workbench.runCommand("Toggle Judge on Save");
    await lens(workbench, "Judge on save: on").waitFor();
    await workbench.runCommand("View: Focus First Editor Group");
    await workbench.page.keyboard.press("Control+End");
    await workbench.page.keyboard.insertText("Thank you.");
    await workbench.page.keyboard.press("Control+s");
    const failure = toast(workbench, /The save could not be judged.*Refused/);
    await failure.waitFor();

    refused = undefined;
    await failure.getByRole("button", { name: "Try Again" }).press("Enter");
    await status().getByText("5.5 / 10 · 2 of 2 scored").waitFor();

    // The chart's line runs from the first run to the last, across the one with no score.
    await status().click();
    await workbench.panel.getByRole("tab", { name: "History" }).click();
    await workbench.panel.getByText("3 of 3 runs").waitFor();
    const scoreChart = workbench.panel.locator("svg:has(line.trend)").first();
    assert.equal(await scoreChart.locator("line.trend").count(), 1);
    await workbench.screenshot("true-screen-history");
  });
});
