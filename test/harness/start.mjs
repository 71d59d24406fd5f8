// npm start: judges an example, then opens the examples in VS Code with the extension loaded.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { installIfNeeded, npm, root } from "./npm.mjs";
import { findOnPath } from "./programs.mjs";

function judgeExample() {
  const judge = process.env.JUDGELENS_JUDGE || "offline";
  // The command uses the nearest store, and this is the one that the editor will read.
  mkdirSync(join(root, "examples", ".judgelens"), { recursive: true });
  const args = ["run", join("examples", "support.jsonl"), "--judge", judge];

  console.log(`\n▶ judgelens ${args.join(" ")}\n`);
  const command = [join("dist", "cli.cjs"), ...args];
  const { status } = spawnSync(process.execPath, command, { cwd: root, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

function openExamples() {
  const args = [`--extensionDevelopmentPath=${resolve(root)}`, join(root, "examples")];
  const quoted = args.map((arg) => `"${arg}"`);
  const commandLine = `code ${quoted.join(" ")}`;
  const next = 'right-click support.jsonl and choose "Evaluate with JudgeLens".';

  const code = findOnPath("code");
  // On Windows code is a batch file, which only a shell can run.
  const launch = () =>
    process.platform === "win32"
      ? spawnSync(commandLine, { shell: true, stdio: "inherit" })
      : spawnSync(code, args, { stdio: "inherit" });

  if (code !== undefined && launch().status === 0) {
    console.log(`\nVS Code is opening the examples. There, ${next}`);
    return;
  }
  console.log(`
VS Code's "code" command ${code === undefined ? "is not on the PATH" : "failed"}. To try the extension, open this folder
in VS Code and press F5, or run:

  ${commandLine}

Then ${next}`);
}

installIfNeeded();
npm("run --silent build");
judgeExample();
openExamples();
