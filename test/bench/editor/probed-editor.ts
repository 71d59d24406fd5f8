import { readFileSync } from "node:fs";
import { join } from "node:path";
import { manifest, PROJECT_ROOT } from "../../harness/project";
import { scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { openWorkbench, type Workbench } from "../../harness/workbench";

export interface Timing {
  ms: number;
  /** Unlike the time that passed, it hardly grows on a busy machine. */
  cpuMs?: number;
}

export interface ProbedEditor extends Workbench {
  /** Loads and activates JudgeLens, which nothing may have woken yet. */
  activate(): Promise<Timing>;
  /** The longest that the extension host has kept a timer waiting, since the last time. */
  takeStall(): Promise<Timing>;
  /** Starts a command, on a file as the Explorer's menu does, and does not wait for its end. */
  start(command: string, path?: string): Promise<void>;
}

/** Opens the editor with a second extension in its host, which does the measuring. */
export async function openProbedEditor(folder: string): Promise<ProbedEditor> {
  const portFile = join(scratchFolder({ port: "" }), "port");
  const workbench = await openWorkbench({
    extension: "development",
    folder,
    settings: { "judgelens.confirmAboveCalls": 1_000_000 },
    otherExtension: join(PROJECT_ROOT, "test", "bench", "editor", "probe"),
    env: { PROBE_PORT_FILE: portFile },
  });

  async function order<Result>(...words: unknown[]): Promise<Result> {
    const port = await waitFor("the probe", () => readFileSync(portFile, "utf8"), 60_000);
    const body = JSON.stringify(words);
    const response = await fetch(`http://127.0.0.1:${port}`, { method: "POST", body });
    if (!response.ok) throw new Error(`The probe failed: ${await response.text()}`);
    return (await response.json()) as Result;
  }
  return {
    ...workbench,
    activate: () => order("activate", `${manifest.publisher}.${manifest.name}`),
    takeStall: () => order("takeStall"),
    start: (command, path) => order("start", command, path),
  };
}
