// A gate that came to no result is reported too, or its last report would stand, and may be green.

import { workflowCommand } from "./annotations";
import { answer, type Block, list, title } from "./document";
import { JUNIT_END, junitCase, junitStart } from "./junit";

export interface GateForms {
  document: Block[];
  junit: string;
  annotations: string[];
}

/** `file` is the suite, or else the dataset. `why` may have several lines. */
export function undecidedGate(why: string, file: string): GateForms {
  const headline = "Gate failed. It could not be decided.";
  const details = why.split("\n");
  const testCase = junitCase(file, file, {
    name: "Gate",
    problem: "error",
    message: headline,
    details,
  });
  const message = `${headline} ${why}`;
  return {
    document: [title(`JudgeLens gate: ${file}`), answer(headline), list(details)].flat(),
    junit: junitStart(file, ["error"]) + testCase + JUNIT_END,
    annotations: [workflowCommand({ level: "error", title: "JudgeLens gate", message })],
  };
}
