import type { Command } from "commander";
import { lazy } from "../../lazy";

export function addCompareCommand(program: Command): void {
  program
    .command("compare")
    .description("tell whether a run is better or worse than another, and which rows moved")
    .argument("<base-run>", "the run to compare against: its id or name, or pinned")
    .argument("<new-run>", "the new run: its id or name, or latest")
    .option("--store <place>", "a folder (default: .judgelens), or a postgres:// address")
    .option("--json", "print one JSON document")
    .action(lazy(() => import("./action"), "compareCommand"));
}
