// The report is a plain file, so this starts a browser and no editor.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { assertAccessible } from "../harness/accessibility";
import { judgelens } from "../harness/command";
import { findEditor } from "../harness/editor/find-editor";
import { MARKUP } from "../harness/hostile-text";
import { type ModelServer, scores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";

const TEXT = `</script></title><!-- <script> "'&amp; ${MARKUP}`;
const ROWS = 12;

describe("an HTML report", () => {
  let server: ModelServer;
  let browser: Browser;
  let page: Page;
  let cwd: string;
  /** Requests for anything but a report, and all that the page logs or throws. */
  const stray: string[] = [];

  before(async function () {
    const editor = await findEditor();
    if (editor.kind !== "code-server") this.skip();
    // The small model gets every fourth row wrong.
    server = await startModelServer((request) => {
      if (request.criteria.length > 0) {
        return scores(request, request.text.includes("ninety") ? 2 : 9, `Because ${TEXT}`);
      }
      const isWrong = request.body.model === "small" && /Question (0|4|8)\b/.test(request.text);
      return `It is ${isWrong ? "ninety" : "thirty"} days. ${TEXT}`;
    });
    const { baseUrl } = server;
    const rows = Array.from({ length: ROWS }, (_, n) => ({
      input: `Question ${n} ${TEXT}`,
      tags: [n < 6 ? MARKUP : "late"],
    }));
    cwd = scratchFolder({
      ".git/HEAD": "",
      "rows.jsonl": jsonl(rows),
      "a.md": "Answer.\n{{input}}",
      "rows.judge.yaml": JSON.stringify({
        prompt: "a.md",
        criteria: ["tone"],
        target: ["large", "small"].map((name) => ({
          name,
          model: `openai-compatible:${name}`,
          baseUrl,
        })),
        gate: { floors: { tone: 8 } },
      }),
    });
    const judge = (command: string, ...flags: string[]) =>
      judgelens(
        [
          command,
          "rows.jsonl",
          "--judge",
          "openai-compatible:judge",
          "--base-url",
          baseUrl,
          ...flags,
        ],
        { cwd },
      );
    const launched = chromium.launch({
      executablePath: editor.browser,
      args: ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"],
    });
    const first = await judge("run", "--json", "--export", "variants.html");
    browser = await launched;
    writeFileSync(join(cwd, "a.md"), `Answer. ${TEXT}\n{{input}}`);
    const next = await judge("run", "--target", "small", "--json", "--export", "run.html");
    const [base, run] = [first, next].map(({ stdout }) => JSON.parse(stdout).runId);
    await Promise.all([
      judgelens(["report", run, "--against", base, "--out", "change.html"], { cwd }),
      judge("gate", "--export", "gate.html"),
    ]);
    page = await browser.newPage({ viewport: { width: 400, height: 700 } });
    page.on("request", (request) => request.url().endsWith(".html") || stray.push(request.url()));
    page.on("console", (message) => stray.push(message.text()));
    page.on("pageerror", (error) => stray.push(error.message));
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  const open = (name: string) => page.goto(pathToFileURL(join(cwd, `${name}.html`)).href);

  for (const [name, colorScheme, headline, badges] of [
    // (3 × 2 + 9 × 9) / 12 is 7.25.
    ["run", "light", /^7\.[23] \/ 10 .* 75% pass$/, ["✗ 2.0"]],
    ["change", "dark", /−1\.[78]/, ["▼ 9.0 → 2.0"]],
    ["variants", "light", /^No winner yet/, ["large ✓ 9.0", "small ✗ 2.0"]],
    ["gate", "dark", /^Gate failed/, ["✗ 2.0"]],
  ] as const) {
    it(`shows ${name}.html as inert and accessible text at 400 px, with no request`, async () => {
      await page.emulateMedia({ colorScheme });
      await open(name);
      assert.match(await page.locator("header .answer").innerText(), headline);
      const worst = page.locator("details").first();
      assert.deepEqual(await worst.locator("summary .badge").allInnerTexts(), badges);
      await worst.locator("summary").click();
      await worst.locator("dd", { hasText: `It is ninety days. ${TEXT}` }).waitFor();
      if (name === "change") {
        assert.deepEqual(await worst.locator("del, ins").allInnerTexts(), ["thirty", "ninety"]);
        assert.equal(await page.locator(".diff ins").innerText(), `+Answer. ${TEXT}`);
      }
      assert.equal(await page.locator("img, b").count(), 0);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 400);
      assert.deepEqual(stray, []);
      await assertAccessible({ panel: page.locator("html") });
    });
  }

  it("searches and filters all rows, also those that are not yet drawn", async () => {
    await open("run");
    async function linesAt(status: string) {
      await page.getByRole("status").getByText(status, { exact: true }).waitFor();
      return (await page.locator(".place").allInnerTexts()).map((text) => Number(text.slice(5)));
    }
    assert.deepEqual(await linesAt("12 rows"), [1, 5, 9, 2, 3, 4, 6, 7, 8, 10]);
    await page.getByRole("searchbox").fill("QUESTION 11");
    assert.deepEqual(await linesAt("1 of 12 rows · “QUESTION 11”"), [12]);
    await page.getByRole("searchbox").fill("");
    await page.getByRole("button", { name: "Show 2 more" }).click();
    await page.getByText("line 12").waitFor();
    await page.getByLabel("Filter").selectOption("Failed");
    assert.deepEqual(await linesAt("3 of 12 rows · Failed"), [1, 5, 9]);
    await page.getByLabel("Tag", { exact: true }).selectOption("late");
    assert.deepEqual(await linesAt("1 of 12 rows · Failed · late"), [9]);
  });

  it("has a policy that refuses a request", async () => {
    await open("run");
    const refused = page.evaluate(`new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      fetch("${server.baseUrl}/models", { mode: "no-cors" }).then(() => resolve("sent"), () => {});
    })`);
    assert.equal(await refused, "connect-src");
  });
});
