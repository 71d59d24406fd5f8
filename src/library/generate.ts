import { existsSync } from "node:fs";
import { generatedFiles, locate, prepare, Workspace, writeGenerated } from "../app";
import { UserError } from "../core/errors";
import { publishedGeneration } from "../core/generate/report";
import { ProgramKeys } from "./keys";
import { layersOf, requireOptions } from "./options";
import type { GenerateOptions, Generation } from "./public";

export async function generate(prompt: string, options: GenerateOptions): Promise<Generation> {
  requireOptions(options);
  const { out, rows, add, like, failure, seed = 0, write = false, ...shared } = options;
  if (typeof prompt !== "string") throw new UserError("Give the path of a prompt file.");
  if (typeof out !== "string") throw new UserError("options.out must be the path of a dataset.");
  if (!Number.isSafeInteger(seed)) throw new UserError("options.seed must be a whole number.");
  for (const [name, value] of Object.entries({ write, add })) {
    if (typeof (value ?? false) !== "boolean")
      throw new UserError(`options.${name} must be true or false.`);
  }
  for (const [name, value] of Object.entries({ like, failure })) {
    if (typeof (value ?? "") !== "string") throw new UserError(`options.${name} must be text.`);
  }

  const { suite, suitePath } = existsSync(out) ? await locate(out) : {};
  const layers = layersOf(shared, suite, { needsJudge: false });
  const { store, signal } = options;
  if (store === false && (layers.overrides.dailyBudget ?? suite?.dailyBudget))
    throw new UserError("A dailyBudget is counted in a store. Name one, as options.store.");
  const task = await prepare({
    ...layers,
    ...{ prompt, out, suitePath, rows, add, like, seed },
    failure: failure === undefined ? undefined : { name: failure },
    connection: new ProgramKeys(layers.overrides, options),
    workspace: store === false ? undefined : Workspace.around(out, store),
    cache: options.cache === false ? "off" : "use",
    kind: "generate",
  });
  const report = await task.start({ signal });
  signal?.throwIfAborted();
  const written = write && report.state === "complete" && report.rows.length > 0;
  if (written) await writeGenerated(await generatedFiles(task.plan, report));
  return publishedGeneration(report, task.plan, written);
}
