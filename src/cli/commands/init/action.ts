import { relative } from "node:path";
import { type CiRequest, planCi, writeCi } from "../../../app";
import { INSTALL_HINT } from "../../../core/ci/install-source";
import type { CiSystem } from "../../../core/ci/pipeline";
import { UserError } from "../../../core/errors";
import { suiteOverrides } from "../../flags/run-flags";
import { plain, print } from "../../output/terminal";

interface InitFlags extends Pick<CiRequest, "judge" | "baseUrl" | "sample" | "shards" | "branch"> {
  ci: CiSystem;
  from?: string;
  force?: boolean;
}

export async function initCommand(files: string[], flags: InitFlags): Promise<void> {
  const { ci: system, from: install, force, ...choices } = flags;
  if (install === undefined) throw new UserError(`Add --from SOURCE. ${INSTALL_HINT}`);
  await suiteOverrides(choices);
  const plan = await planCi({ ...choices, system, install, files, folder: process.cwd() });
  await writeCi(plan, force);

  print(plain(`Wrote ${relative(".", plan.path)}, which gates ${plan.suites.join(", ")}.`));
  print("\nStill to do:");
  plan.todo.forEach((step, index) => print(plain(`${index + 1}. ${step}`)));
}
