import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, rowNumber } from "../support/judging";

const markOf = (row: number) => 1 + (row % 10);

function completion(content: string) {
  return JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] });
}

const FAULTS = [
  (response) => response.writeHead(500).end(),
  (response) => response.socket.resetAndDestroy(),
  () => "hang",
  (response) => response.end("\x00<garbage"),
  (response) => response.end(completion("I would rather not say.")),
  (response) => response.end('{"error":{"message":"backend busy"}}'),
];

/** Seeded by the row and its attempt, so the order of arrival does not matter. */
function faultFor(row: number, attempt: number) {
  const draw = createHash("sha256").update(`${row} ${attempt}`).digest();
  return draw.readUInt16BE() % 5 === 0 ? FAULTS[draw[2] % FAULTS.length] : undefined;
}

describe("a server that fails a fifth of its calls", () => {
  it("leaves each of 1,000 rows rightly scored, or a named error", async function () {
    this.timeout(120_000);
    const attempts = new Map();
    const met = new Set();
    const server = createServer(async (request, response) => {
      const row = rowNumber({ text: await text(request).catch(() => "Question 1000?") });
      attempts.set(row, (attempts.get(row) ?? 0) + 1);
      const fault = faultFor(row, attempts.get(row));
      if (fault) met.add(fault);
      if (fault) fault(response);
      else response.end(completion(scores({ criteria: ["helpfulness"] }, markOf(row))));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");

    const cwd = scratchFolder({ "rows.jsonl": jsonl(numberedRows(1000)) });
    const address = `http://127.0.0.1:${server.address().port}/v1`;
    const judge = ["--judge", "openai-compatible:m", "--base-url", address];
    const flags = ["--concurrency", "64", "--timeout", "2", "--retries", "2", "--json"];
    const { stdout } = await judgelens(["run", "rows.jsonl", ...judge, ...flags], { cwd });
    server.close().closeAllConnections();

    const { rows, summary } = JSON.parse(stdout);
    assert.equal(met.size, FAULTS.length);
    assert.deepEqual(
      rows.map(({ id }) => id),
      numberedRows(1000).map(({ id }) => id),
    );
    for (const [row, { status, score, error }] of rows.entries()) {
      if (status === "scored") assert.equal(Math.round(1 + 9 * score), markOf(row));
      else
        assert.match(`${score} ${error.code}`, /^null (server|connection|timeout|invalid-reply)$/);
    }
    // Three failures in a row befall under 1% of rows.
    assert.ok(summary.errors > 0 && summary.errors < 30, `${summary.errors} errors`);
  });
});
