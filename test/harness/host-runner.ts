// Runs inside the extension host. The host's console does not reach the terminal in every editor,
// so results go to a file, one line each as they happen.
import { appendFileSync } from "node:fs";
import { inspect } from "node:util";

export interface HostJob {
  files: string[];
  grep?: string;
  resultsFile: string;
}

export type HostEvent =
  | { kind: "passed" | "skipped"; title: string }
  | { kind: "failed"; title: string; error: string }
  | { kind: "end" };

export async function run(): Promise<void> {
  const { files, grep, resultsFile }: HostJob = JSON.parse(process.env.JUDGELENS_HOST_JOB ?? "");
  const report = (event: HostEvent) => appendFileSync(resultsFile, `${JSON.stringify(event)}\n`);
  const fail = (title: string, error: unknown) =>
    report({ kind: "failed", title, error: inspect(error, { depth: 6 }) });

  try {
    const { default: Mocha } = await import("mocha");
    const mocha = new Mocha({
      ui: "bdd",
      reporter: "base",
      timeout: 30_000,
      forbidOnly: true,
      grep,
    });
    for (const file of files) mocha.addFile(file);

    await new Promise((resolve) => {
      mocha
        .run(resolve)
        .on("pass", (test) => report({ kind: "passed", title: test.fullTitle() }))
        .on("pending", (test) => report({ kind: "skipped", title: test.fullTitle() }))
        .on("fail", (test, error) => fail(test.fullTitle(), error));
    });
  } catch (error) {
    fail("loading the tests", error);
  }
  report({ kind: "end" });
}
