import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { findOnPath, isFile } from "./programs.mjs";

/** Installs a program from conda-forge, once. Undefined if neither micromamba nor conda can. */
export function fromCondaForge(name: string): string | undefined {
  const folder = join(homedir(), ".cache", "judgelens", name);
  const program = join(folder, "bin", name);
  if (isFile(program)) return program;

  // Packages for Windows are laid out otherwise, where they exist at all.
  const installer = process.platform === "win32" ? undefined : findOnPath("micromamba", "conda");
  if (installer === undefined) return undefined;

  console.log(`Installing ${name} in ${folder}`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--quiet", "--prefix", folder, ...channel];
  const { status } = spawnSync(installer, [...args, name], { stdio: "inherit" });
  return status === 0 ? program : undefined;
}
