import { type Command, Option } from "commander";
import { commaList, countFromOne } from "../../flags/values";
import { addInputFlags, addJudgeFlags, addListFlags, type OneOffFlags, repeated } from "./flags";
import type { OneOffName } from "./rows";

const REQUEST = "the question or task that was given";
const REFERENCE = "a right answer";

export function addOneOffCommands(program: Command): void {
  for (const add of [addGrade, addPair, addRank, addRag, addAgent]) add(program);
}

function addGrade(program: Command): void {
  const command = program
    .command("grade")
    .description("score one answer, without a dataset")
    .argument("[file]", "the answer (default: standard input)")
    .option("--output <text>", "the answer itself", repeated);
  addInputFlags(command, REQUEST);
  addListFlags(command, "reference", REFERENCE)
    .option("--rubric <statement>", "what is true of a good answer (repeatable)", repeated)
    .option("--rubric-file <file>", "such statements, one on each line");
  finish(command, "grade");
}

function addPair(program: Command): void {
  const command = program
    .command("pair")
    .description("say which of two answers is better")
    .argument("[files...]", "answer A, then answer B")
    .option("--output-a <text>", "answer A itself")
    .option("--output-b <text>", "answer B itself");
  addInputFlags(command, REQUEST);
  addListFlags(command, "reference", REFERENCE);
  finish(command, "pair");
}

function addRank(program: Command): void {
  const command = program
    .command("rank")
    .description("put 2 to 32 answers in order")
    .argument("[files...]", "the answers")
    .option("--output <text>", "an answer itself (repeatable)", repeated)
    .option("--names <names>", "a name for each answer, files first", commaList)
    .addOption(
      new Option("--method <method>", "compare every pair (default), or score each answer").choices(
        ["round-robin", "pointwise"],
      ),
    );
  addInputFlags(command, REQUEST);
  addListFlags(command, "reference", REFERENCE);
  finish(command, "rank");
}

function addRag(program: Command): void {
  const command = program
    .command("rag")
    .description("check one answer against the passages that were retrieved for it")
    .argument("[file]", "the answer (default: standard input)")
    .option("--output <text>", "the answer itself", repeated);
  addInputFlags(command, "the question (required)");
  addListFlags(command, "context", "a retrieved passage, best first");
  addListFlags(command, "reference", "a right answer, for context recall");
  finish(command, "rag");
}

function addAgent(program: Command): void {
  const command = program
    .command("agent")
    .description("check and score one trace of an agent")
    .argument("[file]", "steps or chat messages, as JSON or JSONL (default: standard input)");
  addInputFlags(command, "the task, unless the trace holds it")
    .option("--output <text>", "the final answer, unless the trace holds it", repeated)
    .addOption(
      new Option("--expect <tools>", "the calls that should be made, such as search,book")
        .argParser(commaList)
        .conflicts("expectFile"),
    )
    .option("--expect-file <file>", "the same with their arguments, as JSON")
    .addOption(
      new Option("--match <rule>", "how the calls must match those (default: in-order)").choices([
        "exact",
        "in-order",
        "any-order",
      ]),
    )
    .option("--tools-file <file>", "the tools that were offered, as JSON")
    .option("--max-steps <n>", "the step budget", countFromOne);
  addListFlags(command, "reference", "a right final answer");
  finish(command, "agent");
}

function finish(command: Command, name: OneOffName): void {
  addJudgeFlags(command)
    .addHelpText("after", "\nA file named - is standard input.")
    .action(async () => {
      const { oneOffCommand } = await import("./action");
      process.exitCode = await oneOffCommand(name, command.args, command.opts<OneOffFlags>());
    });
}
