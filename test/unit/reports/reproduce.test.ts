import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

describe("a report's Reproduce command", () => {
  const bench = useJudge();

  it("sends the same requests again, for each target with an address of its own", async () => {
    const { server } = bench;
    server.respond = (request) => (request.body.model === "j" ? scores(request, 9) : request.url);
    const at = (path) => ({ model: "openai-compatible:t", baseUrl: `${server.baseUrl}/${path}` });
    const suite = {
      dataset: "rows.jsonl",
      judge: { model: "openai-compatible:j", baseUrl: server.baseUrl },
      target: [
        { ...at("cold"), name: "cold", params: { temperature: 0 }, headers: { "x-team": "a" } },
        { ...at("plain"), maxTokens: 9 },
      ],
    };
    const cwd = scratchFolder({
      "rows.jsonl": jsonl([{ input: "Hi" }]),
      "other.judge.yaml": JSON.stringify(suite),
    });
    const sent = () =>
      server.requests
        .splice(0)
        .map(({ url, body, headers }) => JSON.stringify([url, body, headers["x-team"]]));

    const { stdout } = await judgelens(["run", "other.judge.yaml", "--json"], { cwd });
    const first = sent();
    assert.equal(first.length, 4);
    const again = [];
    for (const runId of new Set(stdout.match(/(?<="runId":")[^"]+/g))) {
      await judgelens(["export", runId, "report.md"], { cwd });
      const report = readFileSync(join(cwd, "report.md"), "utf8");
      const [, ...words] = /^judgelens run .*/m.exec(report)[0].split(" ");
      const { code, stderr } = await judgelens([...words, "--no-cache"], { cwd });
      assert.equal(code, 0, stderr);
      again.push(...sent());
    }
    assert.deepEqual(again.sort(), first.sort());
  });
});
