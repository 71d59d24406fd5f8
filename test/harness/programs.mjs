import { statSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The full path of the first of these programs that is on the PATH.
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  return names
    .flatMap((name) => endings.map((ending) => name + ending))
    .flatMap((file) => folders.map((folder) => join(folder, file)))
    .find(isFile);
}

/** @param {string} path */
export function isFile(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
