// A user's program. It is compiled strictly against the installed package, and then run.
import * as judgelens from "judgelens";
import { compare, evaluate, evaluateDataset, type Run } from "judgelens";
import { required } from "./required.cjs";

interface Question {
  input: string;
  output: string;
  topic: string;
}

const question: Question = { input: "2 + 2?", output: "4", topic: "sums" };

// Registered through require, and used through import.
required.registerMetric({ name: "half", version: 1, measure: ({ output }) => output.length / 2 });
const one = await evaluate(question, { judge: "none", metrics: ["custom:half"] });
const score: number = one.status === "scored" ? one.score : -1;

// @ts-expect-error A row may have no score.
const unchecked: number = one.score;
// @ts-expect-error There is no such mode.
const options: judgelens.Options = { mode: "pairs" };
// @ts-expect-error Helper types are not exported.
export type Hidden = judgelens.RowDetails;
void [unchecked, options];

async function judge(...call: Parameters<typeof evaluateDataset>): Promise<Run> {
  for await (const event of evaluateDataset(...call)) if (event.type === "end") return event.run;
  throw new Error("The run did not end.");
}

const run = await judge("sums.jsonl", { judge: "offline" });
// `latest` needs the index, and so its WebAssembly.
const { paired } = await compare(run, "latest");

judgelens.registerProvider({
  name: "echo",
  version: 1,
  complete: ({ messages }) => messages[0]?.content ?? "",
});
// Each of these prompts needs a template library.
const passRates: (number | null)[] = [];
for (const prompt of ["ask.prompty", "ask.prompt"]) {
  const made = await judge([{ input: "sums" }], {
    prompt,
    target: "custom:echo",
    judge: "none",
    checks: [{ equals: "Do sums" }],
  });
  passRates.push(made.summary.passRate);
}

console.log(JSON.stringify({ score, scored: run.summary.scored, paired, passRates }));
