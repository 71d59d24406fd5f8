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

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

function printTimes(name: string, times: number[]): void {
  const range = `${Math.min(...times).toFixed(1)} to ${Math.max(...times).toFixed(1)}`;
  console.log(`  ${name.padEnd(16)}${median(times).toFixed(1).padStart(8)} ms  (${range})`);
}

async function meetsTarget({ title, target, rounds, baseline, subject }: Benchmark) {
  console.log(`\n${title}: medians of ${rounds} rounds, after one to warm up`);
  await baseline.measure();
  await subject.measure();

  // The two take turns, so that a busy spell on the machine falls on both.
  const baselineTimes = [];
  const subjectTimes = [];
  for (let round = 0; round < rounds; round++) {
    baselineTimes.push(await baseline.measure());
    subjectTimes.push(await subject.measure());
  }
  printTimes(baseline.name, baselineTimes);
  printTimes(subject.name, subjectTimes);

  const ratio = median(baselineTimes) / median(subjectTimes);
  const met = ratio >= target;
  console.log(`  ${ratio.toFixed(3)}× against a target of ${target}×: ${met ? "met" : "MISSED"}`);
  return met;
}

const name = process.argv[2] ?? "";
const files = readdirSync(FOLDER).filter(
  (file) => file.endsWith(".bench.ts") && file.includes(name),
);
if (files.length === 0) throw new Error(`No file in test/bench is named *${name}*.bench.ts.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const file of files) {
  if (!(await meetsTarget(await load(file)))) process.exitCode = 1;
}
