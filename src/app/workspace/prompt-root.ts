import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { leadsOutside, realPlace } from "./paths";

/** The root of the repository that holds a folder, else the folder itself. */
export function rootAround(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return resolve(start);
  }
}

/** The steps from the root to a file, with links followed. Undefined if it lies outside. */
export function stepsInside(root: string, path: string): string[] | undefined {
  const route = relative(realPlace(root), realPlace(path));
  return leadsOutside(route) ? undefined : route.split(sep);
}
