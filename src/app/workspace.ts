import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { DatasetSource } from "../core/datasets/row";

const STORE_NAME = ".judgelens";

/** A folder with datasets, and the store that keeps their runs. */
export class Workspace {
  readonly store: string;

  constructor(
    readonly root: string,
    store?: string,
  ) {
    this.store = resolve(store ?? join(root, STORE_NAME));
  }

  /**
   * Where the command keeps a dataset's runs: in the nearest store above it within its repository,
   * as the editor may have made one there; else at the repository's root; else beside the dataset.
   */
  static around(datasetPath: string, store?: string): Workspace {
    const start = dirname(resolve(datasetPath));
    const folders = [start];
    for (let folder = start; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
      if (dirname(folder) === folder) return new Workspace(start, store);
      folders.push(dirname(folder));
    }
    const withStore = folders.find((folder) => existsSync(join(folder, STORE_NAME)));
    return new Workspace(withStore ?? folders.at(-1) ?? start, store);
  }

  /** How journals name a dataset: the same on every system. */
  datasetName({ name, path }: Pick<DatasetSource, "name" | "path">): string {
    return path === undefined ? name : relative(this.root, path).replaceAll(sep, "/");
  }
}
