// The program that npm installs. It starts the command, which is a bundle of its own.
import { join } from "node:path";
import { runWithCodeCache } from "./code-cache";
import { tuneV8 } from "./tune-v8";

const args = process.argv.slice(2);
// Only what has run is cached, so the cache is made by the command that most needs to be quick.
const judges = args[0] === "run" && !args.includes("--help") && !args.includes("-h");

const untune = tuneV8();
const saveCache = runWithCodeCache(join(__dirname, "command.cjs"));
process.once("exit", (code) => {
  // A cache serves only the settings that it was saved under.
  untune();
  if (judges && code === 0) saveCache();
});
