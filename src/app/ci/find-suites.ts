import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { datasetsAt, SUITE_ENDING } from "../plan/suite-files";

const FOREIGN_FOLDER = /^(\.(?!github$)|node_modules$|venv$|vendor$)/;

/** Every suite under a folder, and every dataset that has a baseline but no suite. */
export async function findSuites(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const found: string[] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      const foreign = FOREIGN_FOLDER.test(entry.name) || existsSync(join(path, ".git"));
      if (!foreign) found.push(...(await findSuites(path)));
    } else if (SUITE_ENDING.test(entry.name)) {
      found.push(path);
    } else if (entry.name.endsWith(".baseline.json")) {
      found.push(...datasetWithoutSuite(path.replace(/\.baseline\.json$/, "")));
    }
  }
  return found.sort();
}

function datasetWithoutSuite(stem: string): string[] {
  if (existsSync(`${stem}.judge.yaml`) || existsSync(`${stem}.judge.yml`)) return [];
  return datasetsAt(stem);
}
