// npm test: every check that needs nothing but a clone. Usage: npm test -- [FURTHER_SCRIPT...]
import { installIfNeeded, npm, npmInBackground } from "./npm.mjs";

/** The lanes run side by side. The editor's tests spend much of their time waiting for it. */
const LANES = [["test:host", "test:browser"], ["test:unit"]];
/** A lane that has ended takes the next of these, so that no core is idle at the end. */
const SHORTER = ["lint", ...process.argv.slice(2), "typecheck"];

async function runLane(scripts) {
  const failed = [];
  for (let script; (script = scripts.shift() ?? SHORTER.shift());) {
    if (!(await npmInBackground(`run --silent ${script}`))) failed.push(script);
  }
  return failed;
}

installIfNeeded();
npm("run --silent package");
const failed = (await Promise.all(LANES.map(runLane))).flat();
console.log(failed.length > 0 ? `\n✖ Failed: ${failed.join(", ")}.` : "\n✔ All checks passed.");
process.exitCode = failed.length > 0 ? 1 : 0;
