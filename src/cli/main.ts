import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, UserError } from "../core/errors";
import { hidePasswords } from "../core/passwords";
import { addBenchmarkCommand } from "./commands/benchmark/command";
import { addCalibrationCommands } from "./commands/calibrate/command";
import type { CompareFlags } from "./commands/compare/action";
import { addDatasetCommands } from "./commands/datasets/command";
import { addDiagnosticCommands } from "./commands/diagnostics/command";
import { addGateCommands } from "./commands/gate/command";
import type { HealthFlags } from "./commands/health/action";
import { addPipelineCommands } from "./commands/merge/command";
import { addOneOffCommands } from "./commands/one-off/command";
import { addReportCommand } from "./commands/report/command";
import { addRunsCommands } from "./commands/runs/command";
import { addServeCommand } from "./commands/serve/command";
import { EXIT } from "./exit-codes";
import { addRunFlags, loadModeChoices, type RunFlags } from "./flags/run-flags";
import { settleStore } from "./flags/store-flag";
import { shardOption } from "./flags/subset-flags";
import { addHelp } from "./help";
import { tell } from "./output/terminal";

const program = new Command("judgelens")
  .description("Score a dataset of prompt outputs with an LLM judge.")
  .version(version, "-V, --version", "print the version")
  .helpOption("-h, --help", "show this help")
  .showHelpAfterError("Add --help to see the options.")
  .configureOutput({ outputError: (text) => tell(hidePasswords(text.trimEnd())) })
  .hook("preAction", (_, command) => settleStore(command))
  .exitOverride();

const run = addRunFlags(program.command("run"))
  .description("judge a dataset, and print its scores")
  .addOption(shardOption())
  .argument("<file>", "a dataset, or a NAME.judge.yaml suite")
  .action(async (file: string, flags: RunFlags) => {
    const { runCommand } = await import("./commands/run/action");
    process.exitCode = await runCommand(file, flags);
  });

program
  .command("export")
  .description("write a stored run's rows and verdicts to a file")
  .argument("<run>", "the run's id or name, latest or pinned")
  .argument("<file>", "a .jsonl, .json, .csv, .md or .xml file")
  .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
  .action(async (runId: string, file: string, flags: { store?: string }) => {
    const { exportCommand } = await import("./commands/export/action");
    await exportCommand(runId, file, flags.store);
  });

program
  .command("compare")
  .description("tell whether a run is better or worse than another, and which rows moved")
  .argument("<base-run>", "the run to compare against: its id or name, or pinned")
  .argument("<new-run>", "the new run: its id or name, or latest")
  .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
  .option("--json", "print one JSON document")
  .action(async (baseId: string, newId: string, flags: CompareFlags) => {
    const { compareCommand } = await import("./commands/compare/action");
    await compareCommand(baseId, newId, flags);
  });

addGateCommands(program);
addPipelineCommands(program);
addDiagnosticCommands(program);
addReportCommand(program);
addRunsCommands(program);
addCalibrationCommands(program);
addOneOffCommands(program);
addBenchmarkCommand(program);
addDatasetCommands(program);
addServeCommand(program, run);

program
  .command("providers")
  .description("list the providers, which keys are set, and a running Ollama's models")
  .option("--json", "print one JSON document")
  .action(async (flags: { json?: boolean }) => {
    const { showProviders } = await import("./commands/providers/action");
    await showProviders(flags);
  });

const health = program
  .command("health")
  .description("check the judge and its fallbacks, without spending tokens")
  .argument("[file]", "a dataset, or a NAME.judge.yaml suite")
  .action(async (file: string | undefined, flags: HealthFlags) => {
    const { checkHealth } = await import("./commands/health/action");
    process.exitCode = await checkHealth(file, flags);
  });
for (const option of run.options) {
  if (["judge", "base-url", "allow-origin", "json"].includes(option.name()))
    health.addOption(option);
}

addHelp(program);

// Whoever read the output has gone, as after `| head`. Every reply so far is already on disk.
process.stdout.on("error", (error) => {
  // Windows may call it EOF.
  if (codeOf(error) !== "EPIPE" && codeOf(error) !== "EOF") throw error;
  process.exit(EXIT.interrupted);
});

async function main(): Promise<void> {
  const namesCommand = process.argv.slice(2).some((word) => !word.startsWith("-"));
  if (namesCommand) await loadModeChoices();
  await program.parseAsync();
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else if (error instanceof UserError) {
    tell(hidePasswords(error.message));
    process.exitCode = EXIT.usage;
  } else {
    throw error;
  }
});
