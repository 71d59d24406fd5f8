// Sends recorded requests, and counts the rows that pass. Usage: pool-process ORIGIN FILE CONCURRENCY
import { readFileSync } from "node:fs";
import { Pool } from "undici";

const [origin, file, concurrency] = process.argv.slice(2);
const pool = new Pool(origin, { connections: Number(concurrency) });
const bodies = readFileSync(file);
let next = 0;
let passed = 0;

async function work(): Promise<void> {
  while (next < bodies.length) {
    const body = bodies.subarray(next, bodies.indexOf("\n", next));
    next += body.length + 1;
    const response = await pool.request({
      method: "POST",
      path: "/v1/chat/completions",
      headers: { "content-type": "application/json" },
      body,
    });
    const { content } = JSON.parse(await response.body.text()).choices[0].message;
    if (JSON.parse(content).criteria.correctness.score >= 7) passed++;
  }
}

void Promise.all(Array.from({ length: Number(concurrency) }, work)).then(() => console.log(passed));
