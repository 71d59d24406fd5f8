import type { Command } from "commander";
import { countFromOne, wholeNumber } from "../../flags/values";
import type * as Actions from "./action";

const RUN = "an id or a part of one, a name, latest or pinned";

const actions = (): Promise<typeof Actions> => import("./action");

export function addRunsCommands(program: Command): void {
  const runs = program.command("runs").description("list, name, pin and delete stored runs");

  function command(name: string, description: string): Command {
    return runs
      .command(name, { isDefault: name === "list" })
      .description(description)
      .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
      .option("--json", "print one JSON document");
  }

  command("list", "list runs, newest first")
    .option("--dataset <file>", "only this dataset's runs")
    .option("--experiment <name>", "only this experiment's runs")
    .option("--variant <name>", "only this variant's runs")
    .option("--limit <n>", "how many (default: 20, or all with --json)", countFromOne)
    .action(async (flags: Actions.ListFlags) => (await actions()).listRuns(flags));

  command("show", "show a run's figures, and what reproduces it")
    .argument("<run>", RUN)
    .action(async (run: string, flags: Actions.RunsFlags) => (await actions()).showRun(run, flags));

  command("name", "name a run")
    .argument("<run>", RUN)
    .argument("<name>", 'its new name, or "" for none')
    .action(async (run: string, name: string, flags: Actions.RunsFlags) =>
      (await actions()).nameRun(run, name, flags),
    );

  command("pin", "make a run the one that changes are compared against")
    .argument("<run>", RUN)
    .action(async (run: string, flags: Actions.RunsFlags) => (await actions()).pinRun(run, flags));

  command("unpin", "take a run's pin away")
    .argument("[run]", RUN, "pinned")
    .action(async (run: string, flags: Actions.RunsFlags) =>
      (await actions()).unpinRun(run, flags),
    );

  command("export", "write a run's rows and verdicts to a file")
    .argument("<run>", RUN)
    .argument("<file>", "a .jsonl, .json, .csv, .md or .xml file")
    .action(async (run: string, file: string, flags: Actions.RunsFlags) =>
      (await actions()).exportRunTo(run, file, flags),
    );

  command("delete", "delete a run and its re-judges")
    .argument("<run>", RUN)
    .option("--force", "even if it is pinned")
    .action(async (run: string, flags: Actions.DeleteFlags) =>
      (await actions()).deleteRun(run, flags),
    );

  command("restore", "write a run's prompt back to its file")
    .argument("<run>", RUN)
    .option("--out <file>", "write it there instead")
    .option("--force", "replace even text that no run holds")
    .action(async (run: string, flags: Actions.RestoreFlags) =>
      (await actions()).restoreRun(run, flags),
    );

  command("push", "upload this machine's runs and replies to the team's database").action(
    async (flags: Actions.RunsFlags) => (await actions()).pushRuns(flags),
  );

  command("prune", "free space: delete old runs that have no name and no pin")
    .option(
      "--keep <n>",
      "the newest to keep of each dataset and variant (default: 10)",
      wholeNumber,
    )
    .option("--cache", "delete the cache too, so that its replies must be paid for again")
    .option("--dry-run", "only say what would be deleted")
    .option("-y, --yes", "delete without asking")
    .action(async (flags: Actions.PruneFlags) => (await actions()).pruneRuns(flags));
}
