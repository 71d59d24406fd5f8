import { examplePath, EXAMPLES, LABELS_NOTICE, PROMPT_EXAMPLES, Workspace } from "../../../app";
import { UserError } from "../../../core/errors";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { print } from "../../output/terminal";
import { runCommand } from "../run/action";

export async function benchmarkCommand(
  name: string | undefined,
  flags: RunFlags,
): Promise<ExitCode> {
  if (name === undefined) {
    print(flags.json ? examplesJson() : describeExamples());
    return EXIT.done;
  }
  const example = [...EXAMPLES, ...PROMPT_EXAMPLES].find((one) => one.name === name.toLowerCase());
  if (!example) throw new UserError(`No example is called "${name}".\n\n${describeExamples()}`);

  // Runs are kept as for a dataset in the current folder, and not where the example is installed.
  const workspace = Workspace.around(example.name, flags.store);
  const isLabelled = EXAMPLES.includes(example);
  const code = await runCommand(
    examplePath(example),
    flags,
    // The prefix keeps these runs out of the history of the user's own file of that name.
    {
      name: `example:${example.name}.jsonl`,
      notices: flags.json && isLabelled ? [LABELS_NOTICE] : [],
      workspace,
    },
  );
  if (!flags.json && isLabelled) print(`\n${LABELS_NOTICE}`);
  return code;
}

function describeExamples(): string {
  const nameWidth = Math.max(...EXAMPLES.map(({ name }) => name.length));
  const modeWidth = Math.max(...EXAMPLES.map(({ mode }) => mode.length));
  const lines = EXAMPLES.map(
    ({ name, mode, about }) => `${name.padEnd(nameWidth)}  ${mode.padEnd(modeWidth)}  ${about}`,
  );
  const usage = "Run one with: judgelens benchmark NAME --judge PROVIDER:MODEL";
  const prompts = `These test a prompt, and also take --target: ${PROMPT_EXAMPLES.map(({ name }) => name).join(", ")}.`;
  return [...lines, "", usage, prompts, LABELS_NOTICE].join("\n");
}

function examplesJson(): string {
  return JSON.stringify({ format: 1, examples: EXAMPLES, notices: [LABELS_NOTICE] });
}
