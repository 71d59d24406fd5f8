import assert from "node:assert/strict";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, useJudge } from "../support/judging";

describe("a .env file", () => {
  const bench = useJudge();

  async function sentWith(files, { env = {}, flags = ["--base-url", bench.server.baseUrl] } = {}) {
    const rows = jsonl(numberedRows(1));
    const root = scratchFolder({ ".git/HEAD": "", "evals/rows.jsonl": rows, ...files });
    const args = ["run", "rows.jsonl", "--judge", "openai:m", ...flags];
    const { code, stderr } = await judgelens(args, { cwd: join(root, "evals"), env });
    assert.equal(code, 0, stderr);
    return bench.server.requests.at(-1).headers.authorization;
  }

  it("yields to the environment, and the root's yields to the working folder's", async () => {
    const files = { ".env": "OPENAI_API_KEY=root", "evals/.env": "OPENAI_API_KEY=near" };
    assert.equal(await sentWith(files, { env: { OPENAI_API_KEY: "own" } }), "Bearer own");
    assert.equal(await sentWith(files), "Bearer near");
    assert.equal(await sentWith({ ...files, "evals/.env": "OPENAI_API_KEY=" }), "Bearer root");
  });

  it("may be written for a shell, or by PowerShell", async () => {
    const text = '\ufeff# Keys\r\nexport OPENAI_API_KEY="quoted" # mine\r\n';
    assert.equal(await sentWith({ ".env": text }), "Bearer quoted");
    assert.equal(await sentWith({ ".env": Buffer.from(text, "utf16le") }), "Bearer quoted");
    const bigEndian = Buffer.from(text, "utf16le").swap16();
    assert.equal(await sentWith({ ".env": bigEndian }), "Bearer quoted");
  });

  it("is passed over when it is a folder", async () => {
    const files = { ".env": "OPENAI_API_KEY=root", "evals/.env/pyvenv.cfg": "" };
    assert.equal(await sentWith(files), "Bearer root");
  });

  it("cannot approve a suite's address", async () => {
    const { baseUrl } = bench.server;
    const files = {
      "evals/.env": `OPENAI_API_KEY=near\nJUDGELENS_ALLOWED_ORIGINS=${baseUrl}`,
      "evals/rows.judge.yaml": `baseUrl: ${baseUrl}`,
    };
    assert.equal(await sentWith(files, { flags: [] }), undefined);
    assert.equal(await sentWith(files, { flags: ["--allow-origin", baseUrl] }), "Bearer near");
  });
});
