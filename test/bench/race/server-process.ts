// An OpenAI-compatible server that does as little as it can. Usage: server-process LATENCY_MS
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { passes, rowNumberIn } from "./rows";
import type { ServerOrder, Traffic } from "./server";

const latencyMs = Number(process.argv[2]);
const REASON = "The answer says where the order is and how to follow it, in a polite tone.";

function completion(verdict: object): string {
  const message = { role: "assistant", content: JSON.stringify(verdict) };
  return JSON.stringify({
    choices: [{ index: 0, message, finish_reason: "stop" }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  });
}

function replies(verdict: (pass: boolean) => object) {
  return { pass: completion(verdict(true)), fail: completion(verdict(false)) };
}

const OURS = replies((pass) => ({
  criteria: { correctness: { reason: REASON, score: pass ? 9 : 3 } },
}));
const PROMPTFOO = replies((pass) => ({ reason: REASON, pass, score: Number(pass) }));

let traffic: Traffic = { calls: 0, bytes: 0, mostInFlight: 0 };
let inFlight = 0;
let recording: { path: string; bodies: Buffer[] } | undefined;

const server = createServer((request, response) => {
  traffic.mostInFlight = Math.max(traffic.mostInFlight, ++inFlight);
  const chunks: Buffer[] = [];
  request.on("data", (chunk: Buffer) => chunks.push(chunk));
  request.on("end", () => {
    const body = Buffer.concat(chunks);
    traffic.calls++;
    traffic.bytes += body.length;
    recording?.bodies.push(body, Buffer.from("\n"));

    const { pass, fail } = request.url?.startsWith("/promptfoo/") ? PROMPTFOO : OURS;
    function reply() {
      inFlight--;
      response.setHeader("content-type", "application/json");
      response.end(passes(rowNumberIn(body)) ? pass : fail);
    }
    if (latencyMs > 0) setTimeout(reply, latencyMs);
    else reply();
  });
});

process.on("message", ({ recordTo }: ServerOrder) => {
  if (recording) writeFileSync(recording.path, Buffer.concat(recording.bodies));
  recording = recordTo === undefined ? undefined : { path: recordTo, bodies: [] };
  process.send?.(traffic);
  traffic = { calls: 0, bytes: 0, mostInFlight: 0 };
});
process.on("disconnect", () => process.exit());
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
