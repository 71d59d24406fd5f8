// npm test: every check that needs nothing but a clone. Usage: npm test -- [FURTHER_SCRIPT...]
import { constants } from "node:os";
import { installIfNeeded, npm, npmInBackground } from "./npm.mjs";

const further = process.argv.slice(2);
const needsEditor = (script) => script.startsWith("test:browser");

/** The lanes run side by side. The editor's tests spend much of their time waiting for it. */
const LANES = [["test:host", "test:browser", ...further.filter(needsEditor)], ["test:unit"]];
/** A lane that has ended takes the next of these, so that no core is idle at the end. */
const SHORTER = further.filter((script) => !needsEditor(script));
/** These have no timeouts, so they can take what time the tests leave. */
const WHEN_IDLE = ["lint", "typecheck"];

async function runLane(scripts, { next = [], priority }) {
  const failed = [];
  for (let script; (script = scripts.shift() ?? next.shift());) {
    if (!(await npmInBackground(`run --silent ${script}`, priority))) failed.push(script);
  }
  return failed;
}

installIfNeeded();
npm("run --silent package");
const lanes = [
  ...LANES.map((scripts) => runLane(scripts, { next: SHORTER })),
  runLane(WHEN_IDLE, { priority: constants.priority.PRIORITY_LOW }),
];
const failed = (await Promise.all(lanes)).flat();
console.log(failed.length > 0 ? `\n✖ Failed: ${failed.join(", ")}.` : "\n✔ All checks passed.");
process.exitCode = failed.length > 0 ? 1 : 0;
