import type { Command } from "commander";

export interface GateReportFlags {
  report?: string;
  junit?: string;
  github?: boolean;
  comment?: boolean;
  json?: boolean;
}

export interface ReportFlags {
  against?: string;
  out?: string;
  store?: string;
}

export function addGateReportFlags(command: Command): Command {
  return command
    .option("--report <file>", "write a Markdown report")
    .option("--junit <file>", "write JUnit XML")
    .option("--github", "in GitHub Actions, annotate the dataset and write the step summary")
    .option("--comment", "in GitHub Actions, keep one comment on the pull request up to date");
}

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("print a Markdown report of a stored run, or of its change against another")
    .argument("<run>", "the run's id or name, latest or pinned")
    .option("--against <run>", "the run to compare it with")
    .option("--out <file>", "write it to a file instead")
    .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
    .action(async (run: string, flags: ReportFlags) => {
      const { reportCommand } = await import("./action");
      await reportCommand(run, flags);
    });
}
