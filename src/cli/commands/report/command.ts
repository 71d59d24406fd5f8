import type { Command } from "commander";
import { lazy } from "../../lazy";

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("print a Markdown report of a stored run, or of its change against another")
    .argument("<run>", "the run's id or name, latest or pinned")
    .option("--against <run>", "the run to compare it with")
    .option("--out <file>", "write it to a .md or .html file instead")
    .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
    .action(lazy(() => import("./action"), "reportCommand"));
}
