import assert from "node:assert/strict";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

const KEY = "sk-test-0123456789abcdef";

describe("the commands that spend no tokens", () => {
  const bench = useJudge();
  beforeEach(() => {
    const answers = {
      "/api/tags": { models: [{ name: "tiny:latest" }] },
      "/v1/models": { data: [{ id: "m" }, { id: "spare" }] },
    };
    bench.server.respond = ({ url }) => (answers[url] ? { body: answers[url] } : { status: 404 });
  });

  async function command(args, files = {}, variables = {}) {
    const cwd = scratchFolder(files);
    const env = { OLLAMA_HOST: new URL(bench.server.baseUrl).host, ...variables };
    return { cwd, ...(await judgelens(args, { cwd, env })) };
  }

  describe("providers", () => {
    it("says where keys are, shows none, and calls only Ollama", async () => {
      const files = { ".env": `GROQ_API_KEY=${KEY}` };
      const env = { OPENAI_API_KEY: KEY };
      const { code, stdout, cwd } = await command(["providers", "--json"], files, env);
      const { format, providers } = JSON.parse(stdout);
      const { openai, groq, gemini, ollama } = Object.fromEntries(
        providers.map((one) => [one.name, one]),
      );
      assert.deepEqual([code, format, ollama.models], [0, 1, ["tiny:latest"]]);
      assert.deepEqual(
        [openai.keySource, groq.keySource, gemini.keySource],
        ["environment", join(cwd, ".env"), null],
      );
      assert.deepEqual(
        bench.server.requests.map(({ url }) => url),
        ["/api/tags"],
      );

      const text = (await command(["providers"], files, env)).stdout;
      assert.match(text, /OPENAI_API_KEY is set[^]*ollama:tiny:latest/);
      assert.ok(!(stdout + text).includes(KEY));
    });

    it("lists the others when Ollama fails", async () => {
      bench.server.respond = () => ({ status: 500, body: { error: "out of order" } });
      const { code, stdout } = await command(["providers"]);
      assert.equal(code, 0);
      assert.match(stdout, /needs OPENAI_API_KEY[^]*out of order/);
    });
  });

  describe("health", () => {
    const suite = (text) => ({ "rows.judge.yaml": `baseUrl: ${bench.server.baseUrl}\n${text}` });

    it("checks the judge and each fallback, and fails if one is unwell", async () => {
      const files = suite(
        "judge: openai-compatible:m\n" +
          "fallback: [openai-compatible:gone, { model: 'openai-compatible:spare', apiKeyEnv: UNSET }]",
      );
      const { code, stdout } = await command(["health", "rows.judge.yaml", "--json"], files);
      const { format, ok, models } = JSON.parse(stdout);
      assert.deepEqual([code, format, ok], [1, 1, false]);
      assert.deepEqual(
        models.map((model) => [model.role, model.ok]),
        [
          ["judge", true],
          ["fallback", false],
          ["fallback", false],
        ],
      );
      assert.match(models[2].message, /UNSET/);
      assert.ok(bench.server.requests.every(({ url }) => url.startsWith("/v1/models")));
    });

    it("sends a key to a suite's address only once it is approved", async () => {
      async function sent(...flags) {
        const args = ["health", "rows.judge.yaml", ...flags];
        const { code } = await command(args, suite("judge: openai:m"), { OPENAI_API_KEY: KEY });
        return [code, bench.server.requests.at(-1).headers.authorization];
      }
      assert.deepEqual(await sent(), [0, undefined]);
      assert.deepEqual(await sent("--allow-origin", bench.server.baseUrl), [0, `Bearer ${KEY}`]);
    });

    it("says when no judge is named, and refuses a file that is not there", async () => {
      assert.match((await command(["health"])).stderr, /No judge is named/);
      const { code, stderr } = await command(["health", "typo.jsonl"]);
      assert.equal(code, 2);
      assert.match(stderr, /no file typo\.jsonl/);
    });
  });
});
