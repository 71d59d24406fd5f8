import assert from "node:assert/strict";
import { LengthControl } from "../../../src/core/trust/bias/length-control";
import { biasLines } from "../../../src/core/trust/bias/wording";
import { judgelens } from "../../harness/command";
import { pairScores, scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const LONG = "A wordy answer that goes on and on.";
const SHORT = "Terse.";

const measure = ({ bias }, code: string) => bias.measures.find((one) => one.code === code);

function assertFigures({ value, interval }, expected: number[], tolerance: number) {
  const found = [value, ...interval];
  const close = found.every((figure, index) => Math.abs(figure - expected[index]) < tolerance);
  assert.ok(close, `${found} is not ${expected}`);
}

/** The longer answer is B in the even rows. */
function pairs(count: number, extra: (n: number) => object = () => ({})) {
  return numberedRows(count).map(({ id, input }, n) => ({
    id,
    input,
    output_a: n % 2 === 0 ? SHORT : LONG,
    output_b: n % 2 === 0 ? LONG : SHORT,
    ...extra(n),
  }));
}

const longerSide = (n: number) => (n % 2 === 0 ? "b" : "a");
const shorterSide = (n: number) => longerSide(n + 1);
const prefersFirst = (request) => pairScores(request, 9, 2);
const prefersLonger = (request) =>
  request.text.indexOf(LONG) < request.text.indexOf(SHORT)
    ? pairScores(request, 9, 2)
    : pairScores(request, 2, 9);

async function shown(view, code: string) {
  const rows = await view.list({ sort: "line", filter: `bias-${code}`, search: "" });
  assert.equal(measure(view.overview().summary, code).shownRows, rows.length);
  return rows.map(({ index }) => index);
}

const upTo = (end: number, start = 0) => Array.from({ length: end - start }, (_, n) => start + n);

describe("bias across a run", () => {
  const bench = useJudge();

  it("finds a favoured position, and lists the swayed rows", async () => {
    bench.server.respond = (request) =>
      rowNumber(request) < 12 ? pairScores(request, 2, 9) : prefersLonger(request);
    const { view, summary } = await bench.judge(pairs(16));
    const { status, effect, message } = measure(summary, "position");
    assert.deepEqual([status, effect.value], ["warning", 0.125]);
    assert.match(message, /favours the second position/);
    assert.deepEqual(await shown(view, "position"), upTo(12));
  });

  for (const [mode, answers] of [
    ["pairwise", { output_a: SHORT, output_b: LONG }],
    ["ranking", { outputs: { x: SHORT, y: LONG, z: "Neither." } }],
  ] as const) {
    for (const [rows, agreeing] of [
      [50, 13],
      [19, 5],
      [20, 0],
      [6, 0],
    ]) {
      it(`warns of a ${mode} judge that leans neither way, but agrees in ${agreeing} of ${rows} rows`, async () => {
        bench.server.respond = (request) => {
          const n = rowNumber(request);
          if (n < agreeing) return pairScores(request, 5, 5);
          return n % 2 === 0 ? prefersFirst(request) : pairScores(request, 2, 9);
        };
        const dataset = numberedRows(rows).map(({ input }) => ({ input, ...answers }));
        const { view, summary } = await bench.judge(dataset);
        assert.equal(summary.positionAgreement, agreeing / rows);
        const share = Math.round((100 * agreeing) / rows);
        assert.match(biasLines(view.overview())[0].message, new RegExp(`agree in only ${share}%`));
        assert.deepEqual(await shown(view, "position"), upTo(rows, agreeing));
      });
    }
  }

  it("does not blame a ranking judge for one swayed game among a row's many", async () => {
    const outputs = Object.fromEntries(upTo(6).map((n) => [`m${n}`, `Text ${n}.`]));
    bench.server.respond = (request) =>
      ["Text 0.", "Text 1."].every((text) => request.text.includes(text))
        ? prefersFirst(request)
        : pairScores(request, 5, 5);
    const { summary } = await bench.judge(numberedRows(6).map(({ input }) => ({ input, outputs })));
    assert.equal(summary.positionAgreement, 0);
    assert.equal(measure(summary, "position").status, "cannot-tell");
  });

  it("says why position can't be measured, and warns of nothing on a few rows", async () => {
    bench.server.respond = prefersFirst;
    const few = await bench.judge(pairs(4));
    assert.equal(measure(few.summary, "position").status, "cannot-tell");
    assert.deepEqual(biasLines(few.view.overview()), []);
    const { summary } = await bench.judge(pairs(12), { bothOrders: false });
    assert.equal(measure(summary, "position").status, "not-applicable");
  });

  it("blames the judge for length only where the labels disagree", async () => {
    bench.server.respond = prefersLonger;
    const plain = await bench.judge(pairs(24));
    assert.match(biasLines(plain.view.overview())[0].message, /100%.*may be better/);
    assert.match(biasLines(plain.view.overview())[0].title, /^The judge may favour \D+ better\.$/);

    const deserved = await bench.judge(pairs(24, (n) => ({ label: longerSide(n) })));
    assert.equal(measure(deserved.summary, "verbosity").status, "cannot-tell");

    const label = (n: number) => ({ label: n < 10 ? shorterSide(n) : longerSide(n) });
    const { view, summary } = await bench.judge(pairs(24, label));
    assert.match(measure(summary, "verbosity").message, /^The judge favours longer answers/);
    assert.deepEqual(await shown(view, "verbosity"), upTo(10));
  });

  it("finds the own family winning against labels that all go the other way", async () => {
    bench.server.respond = prefersLonger;
    const rows = pairs(12, (n) => ({
      [`model_${longerSide(n)}`]: "gpt-4o",
      [`model_${shorterSide(n)}`]: "claude-3",
      label: shorterSide(n),
    }));
    const { summary } = await bench.judge(rows, { judge: "openai-compatible:gpt-5" });
    assert.match(measure(summary, "self-preference").message, /^The judge favours its own family/);
  });

  it("measures the games of a ranking", async () => {
    const rows = numberedRows(12).map(({ input }) => ({ input, outputs: { x: SHORT, y: LONG } }));
    bench.server.respond = prefersLonger;
    const { summary } = await bench.judge(rows);
    assert.equal(measure(summary, "verbosity").effect.value, 1);
    assert.equal(measure(summary, "position").effect.value, 0.5);
    bench.server.respond = prefersFirst;
    const swayed = await bench.judge(rows, { judge: "openai-compatible:other" });
    assert.equal(measure(swayed.summary, "position").effect.value, 1);
  });

  it("compares single answers of the same label, as statsmodels does", async () => {
    const rows = numberedRows(40).map((row, n) => ({ ...row, output: n < 20 ? LONG : SHORT }));
    bench.server.respond = (request) =>
      scores(request, rowNumber(request) < 15 || rowNumber(request) >= 35 ? 8 : 3);
    const plain = await bench.judge(rows);
    assert.equal(measure(plain.summary, "verbosity").status, "cannot-tell");

    const { view, summary } = await bench.judge(rows.map((row) => ({ ...row, label: "fail" })));
    // confint_proportions_2indep(15, 20, 5, 20, method="agresti-caffo"), which adds 1 for our 0.96.
    assertFigures(measure(summary, "verbosity").effect, [0.5, 0.1913, 0.7178], 0.003);
    assert.deepEqual(await shown(view, "verbosity"), upTo(15));
  });

  it("finds scores at the ceiling, leaving out rows that a check decided", async () => {
    bench.server.respond = (request) => scores(request, rowNumber(request) < 32 ? 10 : 8);
    const rows = numberedRows(45).map((row, n) => (n < 40 ? row : { ...row, output: "Nothing." }));
    const suite = { checks: [{ contains: "Answer" }] };
    const { view, summary } = await bench.judge(rows, suite);
    // proportion_confint(32, 40, method="agresti_coull")
    assertFigures(measure(summary, "ceiling").effect, [0.8, 0.6499, 0.8976], 0.0001);
    assert.equal(measure(summary, "ceiling").status, "cannot-tell");
    assert.deepEqual(await shown(view, "ceiling"), upTo(32));

    const labelled = rows.slice(0, 20).map((row, n) => ({ ...row, label: n < 5 ? "no" : "yes" }));
    const lenient = await bench.judge(labelled, suite);
    assert.match(biasLines(lenient.view.overview())[0].advice, /labels fail 5 of 20/);
  });

  it("is in the command's summary", async () => {
    bench.server.respond = prefersFirst;
    const folder = scratchFolder({ "pairs.jsonl": jsonl(pairs(12)) });
    const judge = ["--judge", "openai-compatible:judge", "--base-url", bench.server.baseUrl];
    const { stdout } = await judgelens([
      "run",
      `${folder}/pairs.jsonl`,
      ...judge,
      "--store",
      folder,
    ]);
    assert.match(stdout, /⚠ The judge favours the first position.*\n.*try a stronger judge/);
  });
});

describe("the length-controlled win rate", () => {
  function fit(groups: [gap: number, rows: number, wins: number][]) {
    const control = new LengthControl();
    for (const [gap, rows, wins] of groups) {
      for (const n of upTo(rows)) control.add(gap, Number(n < wins));
    }
    return control.winRate();
  }

  it("matches the intercept of statsmodels' Logit", () => {
    const rate = fit([
      [-0.5, 40, 10],
      [0, 30, 13],
      [0.2, 50, 30],
      [0.6, 80, 68],
    ]);
    assertFigures(rate, [0.4987, 0.4126, 0.5848], 0.001);
  });

  it("is near a half, and unsure, when the longer answer always wins", () => {
    const { value, interval } = fit([
      [-0.5, 20, 0],
      [0.5, 80, 80],
    ]);
    assert.ok(Math.abs(value - 0.5) < 0.2 && interval[0] < 0.2 && interval[1] > 0.8);
  });

  it("is withheld when B is always the longer", () => {
    assert.equal(
      fit([
        [0.2, 50, 30],
        [0.6, 80, 68],
      ]),
      null,
    );
  });
});
