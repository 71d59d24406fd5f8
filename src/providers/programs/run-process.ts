import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  type SpawnOptions,
  spawn as spawnPlainly,
} from "node:child_process";
import spawn from "cross-spawn";
import { MOST_OUTPUT_BYTES } from "./program";

const WINDOWS = process.platform === "win32";
const STDERR_KEPT = 64 * 1024;

/** How long the processes that a program leaves behind may hold its output open. */
const LINGER_MS = 1000;

export interface ProcessOptions {
  folder: string;
  input: string;
  timeoutSeconds: number;
  signal: AbortSignal;
}

export interface ProcessResult {
  /** The exit code, the signal that ended it, or why it was ended from here. */
  end: number | NodeJS.Signals | "timeout" | "overflow" | "cancelled";
  stdout: string;
  /** Only its end. */
  stderr: string;
}

const running = new Set<ChildProcess>();
process.on("exit", () => running.forEach(killTree));

/** Starts a program without a shell. It does not outlive this process. */
export function startProcess(
  [program = "", ...args]: string[],
  options: SpawnOptions,
): ChildProcess {
  // A process group of its own, so that its children can be ended with it.
  const child = spawn(program, args, { ...options, detached: !WINDOWS, windowsHide: true });
  running.add(child);
  for (const event of ["error", "close"]) child.on(event, () => running.delete(child));
  return child;
}

/** Runs a program without a shell. It rejects only if the program cannot be started. */
export function runProcess(
  words: string[],
  { folder, input, timeoutSeconds, signal }: ProcessOptions,
): Promise<ProcessResult> {
  return new Promise((resolve, reject) => {
    const child = startProcess(words, {
      cwd: folder,
      // Python on Windows would read its input in the local code page.
      env: { PYTHONIOENCODING: "utf-8", ...process.env },
    }) as ChildProcessWithoutNullStreams;
    const stdout: Buffer[] = [];
    let bytes = 0;
    let stderr = "";
    let reason: ProcessResult["end"] | undefined;
    let timer = setTimeout(() => stop("timeout"), timeoutSeconds * 1000);

    function stop(why?: ProcessResult["end"]): void {
      reason ??= why;
      killTree(child);
      child.stdout.destroy();
      child.stderr.destroy();
    }
    function cancel(): void {
      stop("cancelled");
    }
    function release(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
    }

    child.on("error", (error) => {
      release();
      reject(error);
    });
    child.on("exit", () => {
      clearTimeout(timer);
      timer = setTimeout(() => stop(), LINGER_MS);
    });
    child.on("close", (code, killedBy) => {
      release();
      const end = reason ?? code ?? killedBy ?? "cancelled";
      resolve({ end, stdout: Buffer.concat(stdout).toString(), stderr });
    });
    if (child.pid === undefined) return;

    child.stdout.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MOST_OUTPUT_BYTES) stop("overflow");
      else stdout.push(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-STDERR_KEPT);
    });
    // A program is free to leave its input unread.
    child.stdin.on("error", () => undefined).end(input);
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
  });
}

export function killTree(child: ChildProcess): void {
  const { pid, exitCode } = child;
  if (pid === undefined) return;
  if (WINDOWS) {
    // Once a process has ended, Windows may give its id to another.
    if (exitCode !== null) return;
    const options = { stdio: "ignore", windowsHide: true, detached: true } as const;
    spawnPlainly("taskkill", ["/pid", String(pid), "/t", "/f"], options).on("error", () =>
      child.kill(),
    );
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The whole group has already ended.
  }
}
