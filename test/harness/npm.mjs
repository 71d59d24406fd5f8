// Plain Node, as this runs before anything is installed.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { setPriority } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs an npm command in the project, and ends this process if it fails. */
export function npm(command) {
  console.log(`\n▶ npm ${command}`);
  // On Windows npm is a batch file, which only a shell can run.
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: "inherit" });
  if (status !== 0) {
    console.error(`\n✖ "npm ${command}" failed.`);
    process.exit(status ?? 1);
  }
}

/** Prints the command's output in one piece when it ends, and tells whether it passed. */
export async function npmInBackground(command, priority) {
  console.log(`\n▶ npm ${command}`);
  const startedAt = performance.now();
  const child = spawn(`npm ${command}`, { cwd: root, shell: true, stdio: ["ignore"] });
  if (priority !== undefined) setPriority(child.pid, priority);
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (part) => output.push(part));
  const [status] = await once(child, "close");
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(`\n${status === 0 ? "✔" : "✖"} npm ${command} (${seconds} s)`);
  process.stdout.write(Buffer.concat(output));
  return status === 0;
}

export function installIfNeeded() {
  if (!dependenciesAreCurrent()) npm("ci --include=dev --no-audit --no-fund");
}

function dependenciesAreCurrent() {
  const { packages } = readJson(join(root, "package-lock.json"));
  return Object.entries(packages).every(([folder, locked]) => {
    if (folder === "" || locked.optional || locked.devOptional) return true;
    const manifest = join(root, folder, "package.json");
    return existsSync(manifest) && readJson(manifest).version === locked.version;
  });
}

function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}
