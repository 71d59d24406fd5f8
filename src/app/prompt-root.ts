import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** The root of the repository that holds a folder, else the folder itself. */
export function rootAround(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return resolve(start);
  }
}

/** The steps from the root to a file, with links followed. Undefined if it lies outside. */
export async function stepsInside(root: string, path: string): Promise<string[] | undefined> {
  const way = relative(await realPlace(resolve(root)), await realPlace(resolve(path)));
  const steps = way.split(sep);
  return steps[0] === ".." || isAbsolute(way) ? undefined : steps;
}

/** A file that is unsaved, or only in git, has its place from the folders that are there. */
async function realPlace(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    return dirname(path) === path ? path : join(await realPlace(dirname(path)), basename(path));
  }
}
