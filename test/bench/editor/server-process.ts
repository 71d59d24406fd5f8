// Gives each row a 9, and a 3 when asked again. Usage: server-process LATENCY_MS
import { setTimeout as sleep } from "node:timers/promises";
import { scores, startModelServer } from "../../harness/model-server";
import { rowNumberIn } from "../race/rows";

const latencyMs = Number(process.argv[2]);
const judged = new Set<number>();

void startModelServer(async (request) => {
  const row = rowNumberIn(Buffer.from(request.text));
  const reply = judged.has(row)
    ? scores(request, 3, `Second thoughts on row ${row}.`)
    : scores(request, 9);
  judged.add(row);
  await sleep(latencyMs);
  return reply;
}).then(({ baseUrl }) => process.send?.(baseUrl));

process.on("disconnect", () => process.exit());
