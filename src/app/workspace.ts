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
   * Where the command keeps a dataset's runs: at its repository's root, else beside it. A store
   * between the two comes first, as the editor makes one in whichever folder it has open.
   */
  static around(datasetPath: string, store?: string): Workspace {
    const start = dirname(resolve(datasetPath));
    let nearest: string | undefined;
    for (let folder = start; ; folder = dirname(folder)) {
      if (existsSync(join(folder, STORE_NAME))) nearest ??= folder;
      if (existsSync(join(folder, ".git"))) return new Workspace(nearest ?? folder, store);
      if (dirname(folder) === folder) return new Workspace(start, store);
    }
  }

  /** How journals name a dataset: the same on every system. */
  datasetName({ name, path }: Pick<DatasetSource, "name" | "path">): string {
    return path === undefined ? name : relative(this.root, path).replaceAll(sep, "/");
  }
}
