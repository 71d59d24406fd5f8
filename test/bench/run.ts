// Runs the *.bench.ts files beside this one. Usage: npm run bench -- [NAME]
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { PROJECT_ROOT } from "../harness/project";
import type { Benchmark } from "./benchmark";
import { bundle } from "./bundle";

const FOLDER = join(PROJECT_ROOT, "test", "bench");

async function load(file: string): Promise<Benchmark> {
  return createRequire(import.meta.url)(await bundle(join(FOLDER, file))).default;
}

const name = process.argv[2] ?? "";
const files = readdirSync(FOLDER).filter(
  (file) => file.endsWith(".bench.ts") && file.includes(name),
);
if (files.length === 0) throw new Error(`No file in test/bench is named *${name}*.bench.ts.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const file of files) {
  const benchmark = await load(file);
  if (!(await benchmark())) process.exitCode = 1;
}
