// What the user must still do, once a pipeline is written.

import type { CiWriter, InstallSource, Pipeline, PipelineKey } from "../../core/ci/pipeline";
import type { SuiteNeeds } from "./suite-needs";

export function suiteTodo(file: string, need: SuiteNeeds, { flags }: Pipeline): string[] {
  const command = ["judgelens baseline", file, ...flags].join(" ");
  return [
    !need.hasBaseline && `Set a baseline, and commit it: ${command}`,
    need.runsProgram && `Add the steps that install what the target of ${file} needs.`,
    ...need.local.map(
      (origin) => `${origin} is this machine. Start that server in the pipeline, or name another.`,
    ),
  ].filter((line) => typeof line === "string");
}

export function keyTodo(key: PipelineKey, writer: CiWriter): string {
  return [
    !key.required && "Only if the server needs a key:",
    writer.keyTodo(key),
    key.origin && `The pipeline lets it go to ${key.origin}: make sure that you trust that.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function commitTodo(name: string, install: InstallSource): string[] {
  if ("packed" in install) return [`Commit ${name} and ${install.packed}.`];
  const pin = install.ref ? "" : " End it in #COMMIT, so that the gate changes only when you say.";
  return [`Make sure that CI can fetch ${install.git} without a login.${pin}`, `Commit ${name}.`];
}
