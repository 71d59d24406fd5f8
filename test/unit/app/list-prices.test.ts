import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { compareRuns } from "../../../src/app/history/compare-runs";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { connect } from "../../../src/app/models/connect";
import { findListPrice, PRICE_TABLE } from "../../../src/app/models/list-prices";
import { prepare } from "../../../src/app/prepare";
import { EXAMPLE_EMBEDDINGS, EXAMPLE_MODELS } from "../../../src/core/models/example-models";
import { describeSpending } from "../../../src/core/runs/wording";
import { costOf } from "../../../src/core/spending/cost";
import { describeEstimate } from "../../../src/core/spending/estimate";
import { comparisonModel } from "../../../src/core/view-models/comparison";
import { targetModel } from "../../../src/core/view-models/target";
import { PROVIDERS } from "../../../src/providers/providers";
import { NO_KEYS, numberedRows, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

const BEDROCK = "https://bedrock-runtime.eu-west-1.amazonaws.com";
const NOW = Date.parse("2026-12-01");

/** Looks a price up for a provider's address, which is only read and never called. */
async function lookUp(name: string, params = {}, baseUrl?: string) {
  const [, provider, model] = /^(.*?):(.*)/.exec(name);
  baseUrl ??= PROVIDERS[provider].server.defaultBaseUrl;
  return findListPrice({ baseUrl, model, params });
}

async function priceOf(...called: Parameters<typeof lookUp>) {
  return (await lookUp(...called))?.(NOW);
}

describe("the built-in prices", () => {
  it("carry the date of the version that is installed", () => {
    const { version } = JSON.parse(
      readFileSync("node_modules/@pydantic/genai-prices/package.json", "utf8"),
    );
    assert.equal(PRICE_TABLE.version, version, "Set PRICE_TABLE to this version and its date.");
  });

  it("cover the paid example models", async () => {
    const paid = Object.entries(EXAMPLE_MODELS).filter(([provider]) => provider !== "ollama");
    for (const name of [...paid.map((parts) => parts.join(":")), EXAMPLE_EMBEDDINGS]) {
      assert.equal((await priceOf(name))?.date, PRICE_TABLE.date, name);
    }
  });

  it("give the table's own sums, for long calls and cached input too", async () => {
    const providers = { openai: "openai", anthropic: "anthropic", gemini: "google", groq: "groq" };
    let compared = 0;
    for (const [provider, providerId] of Object.entries(providers)) {
      for (const { id } of findProvider({ providerId }).models) {
        const price = await priceOf(`${provider}:${id}`);
        for (const inputTokens of price ? [5000, 272_000, 272_001] : []) {
          const usage = {
            inputTokens,
            outputTokens: 70,
            cacheReadTokens: 2000,
            cacheWriteTokens: 900,
          };
          const counts = {
            input_tokens: inputTokens,
            output_tokens: 70,
            cache_read_tokens: 2000,
            cache_write_tokens: 900,
          };
          const expected = calcPrice(counts, id, { providerId, timestamp: new Date(NOW) });
          assert.ok(Math.abs(costOf(usage, price) - expected.total_price) < 1e-9, id);
          compared++;
        }
      }
    }
    assert.ok(compared > 300);
  });

  it("price a dated snapshot, a service tier, and a change that was announced", async () => {
    assert.equal((await priceOf("anthropic:claude-haiku-4-5-20251001")).input, 1);
    assert.equal((await priceOf("openai:gpt-4o-2024-05-13")).input, 5);
    assert.equal((await priceOf("openai:gpt-5.4-mini", { service_tier: "flex" })).output, 2.25);
    assert.equal((await priceOf("openai:gpt-5.4-mini", { service_tier: "auto" })).output, 4.5);
    const priceAt = await lookUp("gemini:models/gemini-3.8-flash");
    const days = ["2026-12-31", "2027-01-01"].map(Date.parse);
    assert.deepEqual(
      days.map((day) => priceAt(day).input),
      [0.75, 1.5],
    );
  });

  it("price Bedrock's global and regional profiles apart", async () => {
    const names = [
      "global.anthropic.claude-sonnet-4-6",
      "eu.anthropic.claude-haiku-4-5-20251001-v1:0",
    ];
    const prices = await Promise.all(names.map((name) => priceOf(`bedrock:${name}`, {}, BEDROCK)));
    assert.deepEqual(
      prices.map(({ input }) => input),
      [3, 1.1],
    );
  });

  const unpriced: [string, ...Parameters<typeof lookUp>][] = [
    ["a gateway", "openai:gpt-5.4-mini", {}, "https://gateway.example/v1"],
    [
      "a host that only starts alike",
      "openai:gpt-5.4-mini",
      {},
      "https://api.openai.com.example/v1",
    ],
    ["an Azure deployment", "azure:gpt-5.4-mini", {}, "https://team.azure.example/openai/v1"],
    ["a model of Ollama's", "ollama:gpt-oss-20b"],
    ["a name that only starts alike", "gemini:gemini-3.8-flash-lite-tts"],
    ["a later version", "anthropic:claude-opus-4-10"],
    ["an alias that moves", "gemini:gemini-flash-latest"],
    ["another seller's model", "gemini:claude-opus-4-8"],
    ["a fine-tuned model", "openai:ft:gpt-4-0613:team::a1"],
    ["a model that draws", "gemini:gemini-3.1-flash-image"],
    ["a model that params replace", "openai:gpt-5.4-mini", { model: "gpt-5.5" }],
    ["an unknown service tier", "openai:gpt-5.4-mini", { service_tier: "scale" }],
    ["the fast mode", "anthropic:claude-opus-5-5", { speed: "fast" }],
    ["GovCloud", `bedrock:${EXAMPLE_MODELS.bedrock}`, {}, BEDROCK.replace("eu-", "us-gov-")],
    ["a Bedrock model priced by region", "bedrock:amazon.nova-lite-v1:0", {}, BEDROCK],
    ["a later version on Bedrock", "bedrock:global.anthropic.claude-sonnet-4-60", {}, BEDROCK],
    [
      "Bedrock's reserved tier",
      `bedrock:${EXAMPLE_MODELS.bedrock}`,
      { serviceTier: { type: "reserved" } },
      BEDROCK,
    ],
    ["a fixed region", "anthropic:claude-opus-5-5", { inference_geo: "us" }],
    ["a longer cache", "anthropic:claude-opus-5-5", { cache_control: { ttl: "1h" } }],
  ];
  for (const [what, ...called] of unpriced) {
    it(`leave out ${what}`, async () => assert.equal(await priceOf(...called), undefined));
  }
});

describe("a run at built-in prices", () => {
  const bench = useJudge();
  const judge = "openai:gpt-5.4-mini";

  /** The test's server stands in for OpenAI, and is given the price of OpenAI's address. */
  async function standingIn(name = judge) {
    const model = await connect({ model: name, baseUrl: bench.server.baseUrl }, NO_KEYS);
    Object.assign(model, { listPrice: await lookUp(name) });
    return { connection: { ...NO_KEYS, connected: () => model } };
  }

  it("reports the cost with its date, and charges less for cached input", async () => {
    bench.server.respond = () => ({
      body: {
        choices: [{ message: { content: "{}" } }],
        usage: {
          prompt_tokens: 1000,
          completion_tokens: 20,
          prompt_tokens_details: { cached_tokens: 800 },
        },
      },
    });
    const { summary } = await bench.judge(numberedRows(1), { judge }, await standingIn());
    // The reply and its repair, each of 200 tokens at $0.75, 800 at $0.075 and 20 at $4.50.
    assertNear(summary.cost, 0.0006);
    assert.equal(describeSpending(summary)[1], "$0.0006 at list prices of 2026-10-15");
    for (const source of ["the journal", "the index"]) {
      const [listed] = await new RunCatalog(bench.workspace).list();
      assert.equal(listed.priceDate, "2026-10-15", source);
    }
  });

  it("yields to the user's price, and leaves the run's fingerprint alone", async () => {
    const prices = { [judge]: { input: 2, output: 10 } };
    const options = { ...(await standingIn()), cache: "off" };
    const own = await bench.judge(numberedRows(1), { judge, prices }, options);
    assert.equal(describeSpending(own.summary)[1], "$0.0004");
    const listed = await bench.judge(numberedRows(1), { judge }, options);
    const unpriced = await bench.judge(numberedRows(1), { judge }, { cache: "off" });
    assert.equal(unpriced.summary.cost, null);
    assert.equal(
      listed.view.overview().header.fingerprint,
      unpriced.view.overview().header.fingerprint,
    );
  });

  it("dates the target's cost, also where every output comes from the cache", async () => {
    const { connection } = await standingIn();
    const connected = ({ model }) => (model === judge ? connection.connected() : undefined);
    const target = { model: judge, baseUrl: bench.server.baseUrl };
    const run = () =>
      bench.judge([{ input: "Why?" }], { target }, { connection: { ...connection, connected } });
    const runs = [await run(), await run()];
    assert.equal(runs[1].summary.calls, 0);
    for (const { summary } of runs) {
      assert.match(
        targetModel(summary).line,
        /\$0\.1[67] per 1,000 outputs at list prices of 2026/,
      );
    }
    const { target: changes } = comparisonModel(
      compareRuns(runs[0].view, runs[1].view),
      runs[0].view.header.settings,
    );
    assert.match(JSON.stringify(changes), /cost per 1,000 at list prices of 2026-10-15/);
  });

  it("holds a budget in money", async () => {
    // A call of 100 tokens in and 20 out costs $0.000165.
    const suite = { judge, budget: { cost: 0.0005 } };
    const { end, summary } = await bench.judge(numberedRows(10), suite, await standingIn());
    assert.deepEqual([end.error.code, summary.calls], ["budget", 3]);
  });

  it("estimates many short calls at the price of short calls", async () => {
    // This model costs five times as much from 100,000 tokens in one call.
    const name = "anthropic:claude-haiku-5-5";
    const rows = numberedRows(30).map((row) => ({ ...row, output: "word ".repeat(4000) }));
    const request = { ...bench.request(rows, { judge: name }), ...(await standingIn(name)) };
    const estimate = await (await prepare({ kind: "evaluate", ...request })).estimate();
    assert.ok(estimate.tokens > 150_000);
    const perMillion = (estimate.cost / estimate.tokens) * 1e6;
    assert.ok(perMillion > 0.1 && perMillion < 0.15, String(perMillion));
    assert.match(describeEstimate(estimate), /or \$0\.01\d+ at list prices of 2026-10-15,/);
  });
});
