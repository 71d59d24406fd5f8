import type { Command } from "commander";
import type { OwnPrice } from "../../../core/suite/settings";
import { addRunFlagsExcept } from "../../flags/run-flags";
import { another, price } from "../../flags/values";
import { lazy } from "../../lazy";

/** A comparison is no run, and takes the first two for each judge. */
const NOT_SHARED = ["judge", "price", "experiment", "export", "fallback", "jury", "shard"];

export function addJudgesCommand(program: Command): void {
  const command = program
    .command("judges")
    .description("try several judges on the labelled rows, and recommend one")
    .argument("<file>", "a dataset, or a NAME.judge.yaml suite")
    .option("--judge <model>", "a judge to try; repeat it (default: the suite's)", another)
    .option(
      "--price <in,out>",
      "US dollars for a million tokens; repeat it in the order of the judges",
      (text: string, earlier: OwnPrice[] | undefined) => [...(earlier ?? []), price(text)],
    )
    .action(lazy(() => import("./action"), "judgesCommand"));
  addRunFlagsExcept(command, NOT_SHARED);
}
