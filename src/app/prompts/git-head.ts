import { execFile } from "node:child_process";
import { basename, dirname } from "node:path";
import { promisify } from "node:util";
import { decodeText } from "../../core/decode-text";
import { readIfThere } from "../plan/suite-files";

const MOST_BYTES = 16_000_000;
const TIMEOUT_MS = 5000;

/** The file as it was last committed; undefined without git, a repository or such a file in it. */
export async function textInHead(path: string): Promise<string | undefined> {
  // Not by `cwd`, where Windows would first look for a program called git.
  const command = ["-C", dirname(path), "cat-file", "blob", `HEAD:./${basename(path)}`];
  const options = { maxBuffer: MOST_BYTES, timeout: TIMEOUT_MS, windowsHide: true };
  try {
    const { stdout } = await promisify(execFile)("git", command, { ...options, encoding: null });
    return decodeText(stdout);
  } catch {
    return undefined;
  }
}

/** Git may store other line endings than the file has. */
export function isSameText(one: string, other: string): boolean {
  return one.replaceAll("\r\n", "\n") === other.replaceAll("\r\n", "\n");
}

/** Reads a prompt and its parts as committed. What is unchanged or uncommitted is read as it is. */
export async function readAsInHead(path: string): Promise<string | undefined> {
  const [committed, now] = await Promise.all([textInHead(path), readIfThere(path)]);
  return committed === undefined || isSameText(committed, now ?? "")
    ? (now ?? committed)
    : committed;
}
