import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError } from "../../core/errors";

/** Where keys are kept. */
const PRIVATE = /^\.(env(\..*)?|git)$/i;

/**
 * The way from a root to a file, however either was spelt: macOS reaches its temporary folder
 * through a link, and it and Windows ignore letter case. A link inside the root keeps its own name.
 */
export function routeFrom(root: string, path: string): string {
  const typed = relative(root, path);
  const real = relative(realPlace(root), realPlace(path));
  const isBetter = leadsOutside(typed)
    ? !leadsOutside(real)
    : real.toLowerCase() === typed.toLowerCase();
  return isBetter ? real : typed;
}

/** On Windows, the way to another drive is absolute. */
export function leadsOutside(route: string): boolean {
  return route.split(sep)[0] === ".." || isAbsolute(route);
}

/** With links followed. A file that is unsaved, or only in git, has its place from its folders. */
export function realPlace(path: string): string {
  const whole = resolve(path);
  try {
    return realpathSync.native(whole);
  } catch {
    return dirname(whole) === whole ? whole : join(realPlace(dirname(whole)), basename(whole));
  }
}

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

/** For a file that a prompt or a row names as `name`. */
export function requireInside(root: string, path: string, name: string): void {
  const steps = stepsInside(root, path);
  if (!steps) throw new UserError(`${name} leads outside ${root}. Copy the file into that folder.`);
  if ([...steps, basename(path)].some((step) => PRIVATE.test(step))) {
    throw new UserError(`${name} may hold keys, so it is not read. Put the text in another file.`);
  }
}
