import assert from "node:assert/strict";
import { connect } from "../../src/app/models/connect";
import { judgelens } from "../harness/command";
import { jsonl, scratchFolder } from "../harness/scratch";
import { embedWith } from "../unit/embeddings/embed-with";
import { answering, QUESTION, TOOLS, withImage } from "../unit/providers/tool-talk";
import { NO_KEYS } from "../unit/support/judging";
import { downloadModel } from "./downloads";
import { type Ollama, startOllama, withFlatPooling } from "./ollama-server";

const CHAT_FILES = ["generation_config.json"];
const EMBEDDING_FILES = ["modules.json", "sentence_bert_config.json", "1_Pooling/config.json"];

/** Greedy, and kept from repeating itself, so that so small a model ends its reply. */
const CHAT_MODELFILE = `TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER temperature 0
PARAMETER repeat_penalty 1.2
PARAMETER num_ctx 2048
`;

const TOOLS_MODELFILE = `TEMPLATE """{{ range .Tools }}{{ . }}
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}<call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
`;

/** A picture of one pixel. */
const DOT =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

const ROW = { input: "What is the capital of France?", output: "Paris." };
const TOO_LONG = "The quick brown fox jumps over the lazy dog. ".repeat(6000);

function cosine(a: Float32Array, b: Float32Array) {
  const product = a.reduce((sum, value, at) => sum + value * b[at], 0);
  return product / Math.hypot(...a) / Math.hypot(...b);
}

describe("a real Ollama", () => {
  let ollama: Ollama;

  before(async function () {
    // The first run downloads a gigabyte.
    this.timeout(0);
    const [small, larger, embedder] = await Promise.all([
      downloadModel("HuggingFaceTB/SmolLM2-135M-Instruct", CHAT_FILES),
      downloadModel("HuggingFaceTB/SmolLM2-360M-Instruct", CHAT_FILES),
      downloadModel("sentence-transformers/all-MiniLM-L6-v2", EMBEDDING_FILES),
    ]);
    ollama = await startOllama();
    await ollama.create("small", small, CHAT_MODELFILE);
    await ollama.create("caller", small, TOOLS_MODELFILE);
    await ollama.create("larger", larger, CHAT_MODELFILE);
    await ollama.create("embedder", withFlatPooling(embedder));
  });
  after(() => ollama?.stop());

  async function command(args: string[], cwd?: string, more = {}) {
    const env = { OLLAMA_HOST: ollama.origin, ...more };
    const { code, stdout, stderr } = await judgelens([...args, "--json"], { cwd, env });
    assert.notEqual(stdout, "", stderr);
    return { code, json: JSON.parse(stdout) };
  }

  function project(rows: object[]) {
    const suite = "criteria: [correctness]\nmaxTokens: 400\ntimeoutSeconds: 280\n";
    return scratchFolder({ "rows.jsonl": jsonl(rows), "rows.judge.yaml": suite });
  }

  const routes = {
    native: (model: string) => ({ model: `ollama:${model}`, baseUrl: ollama.origin }),
    "/v1": (model: string) => ({
      model: `openai-compatible:${model}`,
      baseUrl: `${ollama.origin}/v1`,
    }),
  };

  for (const [route, specOf] of Object.entries(routes)) {
    const flags = (model: string) => [
      ...["--judge", specOf(model).model],
      ...["--base-url", specOf(model).baseUrl],
    ];

    describe(`by the ${route} route`, () => {
      for (const model of ["small", "larger"]) {
        it(`judges with the ${model} model, counts tokens, and does not ask twice`, async () => {
          const cwd = project([ROW]);
          const run = () => command(["run", "rows.jsonl", ...flags(model)], cwd);
          const { code, json } = await run();
          const [row] = json.rows;
          assert.deepEqual([code, row.status, row.error], [0, "scored", null]);
          assert.ok(row.score >= 0 && row.score <= 1);
          assert.ok(json.summary.inputTokens > 50 && json.summary.outputTokens > 5);

          const again = (await run()).json;
          assert.deepEqual([again.summary.calls, again.rows[0].score], [0, row.score]);
        });
      }

      it("lets no call time out in a queue that outlasts the timeout", async () => {
        // Rows of one length, each cut off at the same token, take about the same time.
        const rows = Array.from({ length: 26 }, (_, n) => ({
          input: `${route}, question ${n + 10}: what is the capital of France?`,
          output: "Paris.",
        }));
        // For the command alone, which otherwise sends a local Ollama only four calls at once.
        const wide = { OLLAMA_NUM_PARALLEL: "16" };
        async function run(some: object[], timeoutSeconds: number) {
          const suite = `criteria: [correctness]\nmaxTokens: 20\nretries: 0\ntimeoutSeconds: ${timeoutSeconds}\n`;
          const cwd = scratchFolder({ "rows.jsonl": jsonl(some), "rows.judge.yaml": suite });
          const start = performance.now();
          const { json } = await command(["run", "rows.jsonl", ...flags("larger")], cwd, wide);
          return { json, seconds: (performance.now() - start) / 1000 };
        }
        // The first run loads the model, and the second shows how long one call takes.
        await run(rows.slice(0, 1), 280);
        const timeoutSeconds = 3 * (await run(rows.slice(1, 2), 280)).seconds;

        const { json, seconds } = await run(rows.slice(2), timeoutSeconds);
        const timedOut = json.rows.filter(({ error }) => error?.code === "timeout");
        assert.deepEqual([timedOut.length, json.summary.skipped, json.summary.calls], [0, 0, 24]);
        // Sixteen calls are sent at once, so the last of them waits for all the others.
        const queueSeconds = (seconds / 24) * 16;
        assert.ok(queueSeconds > timeoutSeconds, `The queue took only ${queueSeconds} s.`);
      });

      it("fails the row of a model that takes no tools, or no images", async () => {
        const model = await connect(specOf("small"), NO_KEYS);
        const context = { signal: new AbortController().signal };
        await assert.rejects(model.complete({ messages: [QUESTION], tools: TOOLS }, context), {
          code: "tools",
          message: /takes no tools/,
        });
        await assert.rejects(model.complete({ messages: [withImage(DOT)] }, context), {
          code: "image",
          message: /takes no images/,
        });
      });

      it("shows the model its tools, its calls and their results", async () => {
        const model = await connect({ ...specOf("caller"), maxTokens: 1 }, NO_KEYS);
        const context = { signal: new AbortController().signal };
        // One token is cut off, and tells how much the model read.
        const read = async (request): Promise<number> =>
          (await model.complete(request, context).catch((error) => error.details)).usage
            .inputTokens;
        const toolCalls = [{ id: "t1", name: "tides", arguments: '{"port":"Oban"}' }];
        const answered = [QUESTION, ...answering({ text: "", toolCalls, resend: undefined })];
        const bare = await read({ messages: [QUESTION] });
        const offered = await read({ messages: [QUESTION], tools: TOOLS });
        assert.ok(offered > bare + 30);
        assert.ok((await read({ messages: answered, tools: TOOLS })) > offered + 20);
      });

      it("tells a healthy model from a missing one", async () => {
        assert.equal((await command(["health", ...flags("small")])).code, 0);
        const { code, json } = await command(["health", ...flags("absent")]);
        assert.deepEqual([code, json.models[0].code], [1, "model-not-found"]);
      });

      it("stops a run for a missing model, and names it", async () => {
        const { code, json } = await command(
          ["run", "rows.jsonl", ...flags("absent")],
          project([ROW]),
        );
        assert.deepEqual([code, json.error.code, json.summary.errors], [1, "model-not-found", 0]);
        assert.match(json.error.message, /absent/);
      });

      it("embeds a paraphrase nearer than another subject", async () => {
        const texts = ["A cat sat on the mat.", "A kitten is on the rug.", "Bond yields rose."];
        const { results } = await embedWith(specOf("embedder"), [texts]);
        const [cat, kitten, bonds] = results[0].map(
          ({ vector, error }) => vector ?? assert.fail(error.message),
        );
        assert.equal(cat.length, 384);
        assert.ok(cosine(cat, kitten) > cosine(cat, bonds) + 0.2);
      });
    });
  }

  it("lists its models among the providers", async () => {
    const { json } = await command(["providers"]);
    const { models } = json.providers.find(({ name }) => name === "ollama");
    assert.ok(models.includes("small:latest") && models.includes("larger:latest"), String(models));
  });

  it("gives a row that overflows the context an error, and no score", async () => {
    const cwd = project([{ ...ROW, output: TOO_LONG }]);
    const { code, json } = await command(["run", "rows.jsonl", "--judge", "ollama:small"], cwd);
    const [{ status, score, error }] = json.rows;
    assert.deepEqual([code, status, score, error?.code], [1, "error", null, "too-long"]);
  });

  it("fails only the text that is too long to embed", async () => {
    const texts = ["Short.", TOO_LONG.slice(0, 9000), "Brief."];
    const { results } = await embedWith(routes.native("embedder"), [texts]);
    const outcomes = results[0].map(({ vector, error }) => vector?.length ?? error.code);
    assert.deepEqual(outcomes, [384, "too-long", 384]);
  });
});
