import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { cleanEnvironment } from "../../harness/environment";
import { PROJECT_ROOT } from "../../harness/project";
import { scratchFolder } from "../../harness/scratch";
import { bundle } from "../bundle";

const FOLDER = join(PROJECT_ROOT, "test", "bench", "race");
const REPORTING = ["--require", join(FOLDER, "report-usage.cjs")];

export interface Cost {
  /** From the start of the process to its end. */
  ms: number;
  cpuMs: number;
  /** Peak resident memory, in millions of bytes. */
  megabytes: number;
}

interface Program {
  /** Node's own flags, if any, then the program's file and its arguments. */
  args: string[];
  cwd?: string;
  env?: Record<string, string>;
  exitCode?: number;
}

export function bundled(name: "server-process" | "pool-process"): Promise<string> {
  return bundle(join(FOLDER, `${name}.ts`));
}

/** Every contender runs on the Node that runs the benchmarks. */
export async function timeProcess(program: Program): Promise<{ cost: Cost; stdout: string }> {
  const { args, cwd, exitCode = 0 } = program;
  const usageFile = join(scratchFolder(), "usage.json");
  const env = { ...cleanEnvironment(), ...program.env, USAGE_FILE: usageFile };

  const start = performance.now();
  const child = spawn(process.execPath, [...REPORTING, ...args], { cwd, env });
  child.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const ms = performance.now() - start;
  if (code !== exitCode)
    throw new Error(`${args.join(" ")} ended with ${code}.\n${stdout}\n${stderr}`);

  const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(usageFile, "utf8"));
  const cpuMs = (usage.userCPUTime + usage.systemCPUTime) / 1000;
  return { cost: { ms, cpuMs, megabytes: (usage.maxRSS * 1024) / 1e6 }, stdout };
}
