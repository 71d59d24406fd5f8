import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const COMMIT = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** The commit that is checked out around a folder. Reading git's files is quicker than asking it. */
export function headCommit(folder: string): string | undefined {
  const git = gitFolder(resolve(folder));
  if (git === undefined) return undefined;
  const head = textOf(join(git, "HEAD")) ?? "";
  const branch = /^ref: (refs\/.+)$/.exec(head)?.[1];
  const commit = branch === undefined ? head : tipOf(git, branch);
  return commit !== undefined && COMMIT.test(commit) ? commit : undefined;
}

/** The remote's default branch; else `master` where that is checked out; else `main`. */
export function defaultBranch(folder: string): string {
  const git = gitFolder(resolve(folder));
  if (git === undefined) return "main";
  const remoteHead = textOf(join(commonFolder(git), "refs/remotes/origin/HEAD"));
  const remote = /origin\/(\S+)/.exec(remoteHead ?? "")?.[1];
  return remote ?? (textOf(join(git, "HEAD"))?.endsWith("heads/master") ? "master" : "main");
}

function gitFolder(folder: string): string | undefined {
  const path = join(folder, ".git");
  if (!existsSync(path)) return dirname(folder) === folder ? undefined : gitFolder(dirname(folder));
  // In a worktree or a submodule, it is a file that points to the folder.
  return resolve(folder, /^gitdir: (.+)$/.exec(textOf(path) ?? "")?.[1] ?? ".git");
}

/** What the worktrees of a repository share. */
function commonFolder(git: string): string {
  return resolve(git, textOf(join(git, "commondir")) ?? ".");
}

function tipOf(git: string, branch: string): string | undefined {
  const common = commonFolder(git);
  const loose = textOf(join(common, branch));
  if (loose !== undefined) return loose;
  const packed = textOf(join(common, "packed-refs"))?.split("\n");
  return packed?.find((line) => line.endsWith(` ${branch}`))?.split(" ")[0];
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}
