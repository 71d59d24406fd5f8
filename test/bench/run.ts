// Runs the *.bench.ts files beside this one. Usage: npm run bench -- [NAME]
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { PROJECT_ROOT } from "../harness/project";
import { scratchFolder } from "../harness/scratch";
import type { Benchmark } from "./benchmark";

const FOLDER = join(PROJECT_ROOT, "test", "bench");

/** Bundles a benchmark as the product is bundled: tsx adds work to every closure that it loads. */
async function load(file: string): Promise<Benchmark> {
  const outfile = join(scratchFolder(), "benchmark.cjs");
  await build({
    entryPoints: [join(FOLDER, file)],
    outfile,
    bundle: true,
    minify: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    // CommonJS has no import.meta, from which the harness finds the project's root.
    define: { "import.meta.url": JSON.stringify(import.meta.url) },
  });
  return createRequire(import.meta.url)(outfile).default;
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
