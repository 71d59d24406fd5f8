import { printTrials, trial } from "./improve/comparison";
import { runGepa } from "./improve/gepa";
import { SEEDS } from "./improve/rules";
import { TASKS } from "./improve/tasks";

export default async function () {
  const python = process.env.JUDGELENS_GEPA_PYTHON;
  if (!python) {
    console.log(
      "\nImproving a prompt, beside gepa: skipped. Set JUDGELENS_GEPA_PYTHON to the path of a " +
        "Python that has the gepa package. docs/development.md says how.",
    );
    return true;
  }
  let met = true;
  for (const task of TASKS) {
    console.log(`\n${task.name}: ${task.rows} rows, means of ${SEEDS.length} seeds`);
    const trials = [];
    for (const seed of SEEDS) {
      trials.push(await trial(task, seed, (rows) => runGepa(python, task, rows, seed)));
    }
    met = printTrials(trials) && met;
  }
  return met;
}
