// The program that npm installs. It starts the command, which is a bundle of its own.
import { join } from "node:path";
import { runWithCodeCache } from "./code-cache";
import { tuneV8 } from "./tune-v8";

const [command = "", ...args] = process.argv.slice(2);
const asksForHelp = args.includes("--help") || args.includes("-h");
const judgesDataset = ["run", "gate", "baseline"].includes(command) && !asksForHelp;

const saveCache = runWithCodeCache(join(__dirname, "command.cjs"));
// Only code that has run is saved, so the cache is left to the commands that run the most.
if (judgesDataset) {
  const untune = tuneV8();
  process.once("exit", (code) => {
    // V8 accepts a cache only under the settings that it was saved with.
    untune();
    if (code === 0) saveCache();
  });
}
