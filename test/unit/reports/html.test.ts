import assert from "node:assert/strict";
import { pageOfRun } from "../../../src/app/reports/html-report";
import { toHtml } from "../../../src/core/reports/html/html";
import { pairScores, scores } from "../../harness/model-server";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const SUITE = { criteria: ["tone"] };

describe("the page of an HTML report", () => {
  const bench = useJudge();
  const badges = ({ results, answers }) =>
    (results ?? answers.map(({ result }) => result)).map(({ text }) => text).join();

  it("lists every row of a run, the worst first, and gives an error no score", async () => {
    bench.server.respond = (request) => {
      const row = rowNumber(request);
      return row === 1 ? "?" : scores(request, row === 2 ? 3 : 9, `Reason ${row}.`);
    };
    const { rows, charts } = await pageOfRun((await bench.judge(numberedRows(3), SUITE)).view);
    assert.deepEqual(
      rows.map((row) => [row.line, badges(row), row.input, row.answers[0].text, row.filters]),
      [
        [3, "✗ 3.0", "Question 2?", "Answer 2.", ["Failed"]],
        [2, "Error", "Question 1?", "Answer 1.", ["Errors"]],
        [1, "✓ 9.0", "Question 0?", "Answer 0.", ["Passed"]],
      ],
    );
    assert.equal(rows[0].answers[0].reason, "tone: Reason 2.");
    // On a scale of 1 to 10, a 3 is at 2/9 and a 9 at 8/9.
    const bands = charts.flatMap((chart) => (chart.kind === "histogram" ? chart.bands : []));
    assert.deepEqual(bands.map(({ count }) => count).join(""), "0010000010");
  });

  it("pairs rows that have no ids, and keeps those that only one run has", async () => {
    const row = (n, output = "Right.") => ({ input: `Question ${n}?`, output });
    bench.server.respond = (request) => scores(request, request.text.includes("Wrong.") ? 2 : 8);
    const base = await bench.judge([row(0), row(1), row(2)], SUITE);
    const next = await bench.judge([row(3), row(2, "Wrong."), row(0)], SUITE);
    const { rows } = await pageOfRun(next.view, base.view);
    const shown = rows.map((one) => [
      one.input,
      badges(one),
      ...one.answers.map(({ text }) => text),
    ]);
    assert.deepEqual(shown[0], ["Question 2?", "▼ 8.0 → 2.0", "Right.", "Wrong."]);
    assert.deepEqual(shown.slice(1).sort(), [
      ["Question 0?", "✓ 8.0", "Right.", "Right."],
      ["Question 1?", "Not compared", "Right.", ""],
      ["Question 3?", "Not compared", "", "Right."],
    ]);
  });

  it("holds both answers of a pair, and says where a long text was cut", async () => {
    bench.server.respond = (request) => pairScores(request, 5, 5);
    const pair = { input: "Hello?", output_a: "Short.", output_b: "word ".repeat(4100) + "end" };
    const { rows } = await pageOfRun((await bench.judge([pair], SUITE)).view);
    const [{ title, text, details }] = rows[0].answers;
    assert.deepEqual([title, details[0]], ["Answer B", { name: "Answer A", text: "Short." }]);
    assert.match(text, /word … \[503 more characters/);
  });

  it("masks secrets in every text, and personal data where a check forbids it", async () => {
    const key = `sk-${"a1B2c3".repeat(6)}`;
    bench.server.respond = (request) => scores(request, 2, `It gives away ${key}.`);
    const rows = [
      { input: `Is ${key} mine?`, output: `Yes, ${key} is.`, reference: `Not ${key}.` },
      { input: "Who?", output: "Ask ana@shop.io.", checks: ["noPersonalData"] },
      { input: "Who else?", output: "Ask help@shop.io." },
    ];
    const page = await pageOfRun((await bench.judge(rows, SUITE)).view);
    const file = [...toHtml(page, { script: "", style: "" })].join("");
    assert.match(file, /"text":"Yes, \[an API key\] is\."/);
    const found = [key, "ana@shop.io", "help@shop.io"].filter((text) => file.includes(text));
    assert.deepEqual(found, ["help@shop.io"]);
  });

  it("shows the failed rows without its script", async () => {
    bench.server.respond = (request) => scores(request, 2, "Curt.");
    const page = await pageOfRun((await bench.judge(numberedRows(1), SUITE)).view);
    const [markup] = [...toHtml(page, { script: "", style: "" })].join("").split("<script");
    assert.match(markup, /Failed rows[^]*Question 0\?[^]*tone: Curt\./);
  });
});
