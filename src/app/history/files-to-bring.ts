import { existsSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, relative, resolve, sep } from "node:path";
import { DATASET_EXTENSIONS, isBinaryDataset } from "../../core/datasets/formats/format-names";
import type { SuitePaths } from "../../core/suite/suite-paths";
import { labelsPathFor } from "../../store/labels-file";
import { listedVariants, variantBaselinePath, variantKey } from "../gate/baseline-files";
import { datasetsAt, readIfThere, SUITE_ENDING } from "../plan/suite-files";

/** Of a file or a folder, by absolute paths. */
export interface Move {
  from: string;
  to: string;
}

/** What must change for renamed files to keep their suites, labels and baselines. */
export interface FilesToBring {
  /** Suites whose paths change, and baselines that go by those. They are written before anything moves. */
  edits: { path: string; text: string }[];
  moves: Move[];
  /** Files that stay, as their new name is taken. */
  blocked: Move[];
}

const BASELINE = ".baseline.json";

/** It changes nothing. `renamed` has happened, and `suites` are where they are now. */
export async function filesToBring(renamed: Move[], suites: string[]): Promise<FilesToBring> {
  const { SuitePaths } = await import("../../core/suite/suite-paths");
  const read = new Map<string, { text: string; paths: SuitePaths }>();
  for (const path of suites) {
    const text = await readIfThere(path);
    if (text !== undefined) read.set(path, { text, paths: new SuitePaths(text) });
  }

  const files: FilesToBring = { edits: [], moves: [], blocked: [] };
  for (const move of renamed) bringNeighbours(move, (path) => read.get(path)?.paths, files);
  const back = undone(renamed);
  for (const [path, { text, paths }] of read) {
    const suite = { from: after(back, path), to: after(files.moves, path) };
    const rewrite = (given: string): string => pathFrom(suite, given, renamed);
    const dataset = paths.dataset === undefined ? datasetToName(suite, renamed) : undefined;
    const rewritten = paths.rewritten(rewrite, dataset);
    if (rewritten !== text) files.edits.push({ path, text: rewritten });
    // The suite's paths may have been corrected by hand.
    const isNamed = renamed.some(({ to }) => text.includes(basename(to)));
    if (rewritten === text && suite.from === suite.to && !isNamed) continue;
    await bringBaselines(suite, rewritten, renamed, files);
  }
  return files;
}

/** Tells whether the file will move. */
function addMove({ from, to }: Move, files: FilesToBring): boolean {
  if (from === to || !existsSync(from)) return false;
  const isFree = !existsSync(to);
  (isFree ? files.moves : files.blocked).push({ from, to });
  return isFree;
}

/**
 * A baseline knows its variant by a key that is made from the prompt's path. The key is in its text,
 * and in its name unless it is the suite's own. `text` is the suite's new text.
 */
async function bringBaselines(
  suitePath: Move,
  text: string,
  renamed: Move[],
  files: FilesToBring,
): Promise<void> {
  const { parseWholeSuite } = await import("../../core/suite/parse-suite");
  const { suite } = await parseWholeSuite(text);
  const usual = { from: stemOf(suitePath.from) + BASELINE, to: stemOf(suitePath.to) + BASELINE };
  const back = undone(renamed);
  for (const variant of await listedVariants(suite, { suitePath: suitePath.to })) {
    const prompt = variant.prompt && { ...variant.prompt, path: after(back, variant.prompt.path) };
    const former = { ...variant, prompt };
    const own = after(renamed, variantBaselinePath(usual.from, former));
    const moves = addMove({ from: own, to: variantBaselinePath(usual.to, variant) }, files);
    const key = {
      from: variantKey(former, dirname(usual.from)),
      to: variantKey(variant, dirname(usual.to)),
    };
    if (key.from === key.to) continue;
    for (const path of [after(renamed, usual.from), ...(moves ? [own] : [])]) {
      const old = await readIfThere(path);
      const rekeyed = old?.replace(new RegExp(`(?<="variant":\\s*")${key.from}`), key.to);
      if (rekeyed !== undefined && rekeyed !== old) files.edits.push({ path, text: rekeyed });
    }
  }
}

/** The files that belong to a dataset or a suite by their names alone. */
function bringNeighbours(
  renamed: Move,
  suiteAt: (path: string) => SuitePaths | undefined,
  files: FilesToBring,
): void {
  const bring = (from: string, to: string): boolean => addMove({ from, to }, files);

  const [from, to] = [stemOf(renamed.from), stemOf(renamed.to)];
  const both = [renamed.from, renamed.to];
  if (both.every((path) => SUITE_ENDING.test(path))) {
    bring(from + BASELINE, to + BASELINE);
    return;
  }
  const isDataset = (path: string): boolean =>
    DATASET_EXTENSIONS.some((ending) => ending === extname(path).toLowerCase());
  // Another dataset of the old name has as good a claim to them, unless this one is its export.
  const hasClaim = (other: string): boolean =>
    isBinaryDataset(renamed.from) || !isBinaryDataset(other);
  if (!both.every(isDataset) || datasetsAt(from).some(hasClaim)) return;

  bring(labelsPathFor(renamed.from), labelsPathFor(renamed.to));
  for (const ending of [".judge.yaml", ".judge.yml"]) {
    const suite = suiteAt(from + ending);
    if (!suite) continue;
    const isOwn = both.includes(resolve(dirname(from), suite.dataset ?? renamed.from));
    const canMove = !suite.hasCommand || dirname(from) === dirname(to);
    if (!isOwn || !canMove || !bring(from + ending, to + ending)) return;
  }
  // A suite that was renamed in the same go brings the baseline itself.
  if (!files.moves.some((move) => move.from === from + BASELINE)) {
    bring(from + BASELINE, to + BASELINE);
  }
}

/** A path in a suite, such that it leads to the same file as before. */
function pathFrom(suite: Move, given: string, renamed: Move[]): string {
  const file = after(renamed, resolve(dirname(suite.from), given));
  // If there is no such file, the path has been corrected by hand, or was wrong already.
  if (file === resolve(dirname(suite.to), given) || !existsSync(file)) return given;
  return isAbsolute(given) ? file : routeTo(file, suite.to);
}

/** A suite that names no dataset has the one of its own name, until their names part. */
function datasetToName(suite: Move, renamed: Move[]): string | undefined {
  const [dataset, ...others] = datasetsAt(stemOf(suite.from), (path) => after(renamed, path));
  if (dataset === undefined || others.length > 0) return undefined;
  return stemOf(dataset) === stemOf(suite.to) ? undefined : routeTo(dataset, suite.to);
}

function after(moves: Move[], path: string): string {
  const move = moves.find(({ from }) => (path + sep).startsWith(from + sep));
  return move ? move.to + path.slice(move.from.length) : path;
}

function undone(moves: Move[]): Move[] {
  return moves.map(({ from, to }) => ({ from: to, to: from }));
}

function routeTo(file: string, suite: string): string {
  return relative(dirname(suite), file).replaceAll(sep, "/") || ".";
}

function stemOf(path: string): string {
  if (SUITE_ENDING.test(path)) return path.replace(SUITE_ENDING, "");
  return path.slice(0, path.length - extname(path).length);
}
