import type { Command } from "commander";
import { lazy } from "../../lazy";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a stored run's rows and verdicts to a file")
    .argument("<run>", "the run's id or name, latest or pinned")
    .argument("<file>", "a .jsonl, .json, .csv, .md, .html or .xml file")
    .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
    .action(lazy(() => import("./action"), "exportCommand"));
}
