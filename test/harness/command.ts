import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { cleanEnvironment } from "./environment";
import { builtFile } from "./project";
import { scratchFolder } from "./scratch";

interface CommandOptions {
  /** An empty scratch folder by default. */
  cwd?: string;
  /** Added to an environment that holds no provider key and no proxy. */
  env?: Record<string, string>;
}

interface CommandResult {
  /** Null when a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built command. The promise carries the process as `child`, for sending signals. */
export function judgelens(
  args: string[],
  { cwd = scratchFolder(), env }: CommandOptions = {},
): Promise<CommandResult> & { child: ChildProcessWithoutNullStreams } {
  const child = spawn(process.execPath, [builtFile("dist/cli.cjs", "build"), ...args], {
    cwd,
    env: { ...cleanEnvironment(), ...env },
  });
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => (stdout += chunk));
  child.stderr.setEncoding("utf8").on("data", (chunk) => (stderr += chunk));

  const result = once(child, "close").then(([code]) => ({ code, stdout, stderr }));
  return Object.assign(result, { child });
}
