import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { RunHeader } from "../../core/runs/run";
import type { Suite } from "../../core/suite/schema";
import { locate } from "../plan/suite-files";
import type { Workspace } from "../workspace/workspace";

/** The run's suite as it is now, for its models and budgets. Undefined if its files are gone. */
export async function suiteOfRun(
  { root }: Workspace,
  { suite, dataset }: RunHeader,
): Promise<Suite | undefined> {
  const path = [suite ?? [], dataset]
    .flat()
    .map((name) => resolve(root, name))
    .find((file) => existsSync(file));
  return path === undefined ? undefined : (await locate(path)).suite;
}
