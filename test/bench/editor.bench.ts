import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT_ROOT } from "../harness/project";
import { scratchFolder } from "../harness/scratch";
import type { Benchmark } from "./benchmark";
import { bundle } from "./bundle";
import { LATENCY_MS, measureLiveRun, measureTyping } from "./editor/live-run";
import { openProbedEditor } from "./editor/probed-editor";
import { Report } from "./editor/report";
import { makeStoredRun, measureStoredRun } from "./editor/stored-run";

/** The editor goes on loading parts of itself after it is ready. */
const SETTLING_MS = 3000;

async function measure(baseUrl: string): Promise<boolean> {
  const moveStoredRun = await makeStoredRun();
  // Empty, so that nothing wakes the extension before the clock runs.
  const folder = scratchFolder();
  const editor = await openProbedEditor(folder);
  const report = new Report();
  try {
    await editor.takeStall();
    await sleep(SETTLING_MS);
    report.add("Activation", await editor.activate(), 50);
    moveStoredRun(folder);
    await measureLiveRun(editor, { folder, baseUrl }, report);
    await measureTyping(editor, report);
    await measureStoredRun(editor, folder, report);
    return report.met;
  } catch (error) {
    await editor.screenshot("failed-editor-bench");
    throw error;
  } finally {
    await editor.close();
  }
}

const benchmark: Benchmark = async () => {
  console.log("\nThe editor: one start");
  const program = await bundle(join(PROJECT_ROOT, "test", "bench", "editor", "server-process.ts"));
  const server = fork(program, [String(LATENCY_MS)], { execArgv: [] });
  try {
    const [baseUrl] = await once(server, "message");
    return await measure(baseUrl);
  } finally {
    server.disconnect();
  }
};

export default benchmark;
