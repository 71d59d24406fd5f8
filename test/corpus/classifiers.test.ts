// The expected figures are scikit-learn's accuracy_score, f1_score(average="macro") and
// precision_recall_fscore_support, with the known classes as labels, for the same rules in Python.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../harness/command";
import { startModelServer } from "../harness/model-server";
import { scratchFolder } from "../harness/scratch";
import { corpusFile } from "./corpus";

/** The first rule whose word is in the text gives the class. */
const INTENTS = [
  ["pin", "change_pin"],
  ["refund", "request_refund"],
  ["rate", "exchange_rate"],
  ["lost", "lost_or_stolen_card"],
  ["payment", "declined_card_payment"],
  ["card", "card_arrival"],
];
const URGENCIES = [
  ["urgent", "high"],
  ["concern", "medium"],
  ["training", "unsure"],
  ["", "low"],
];

/** Runs the rules as the target, and gives the figures with the classes in alphabetical order. */
async function figuresOf(
  file: string,
  suite: string,
  rules: string[][],
  write: ((name: string) => string)[],
) {
  const server = await startModelServer(({ text }) => {
    const [, name = "other"] = rules.find(([word]) => text.toLowerCase().includes(word)) ?? [];
    return write[text.length % write.length](name);
  });
  const name = `rows.${file.split(".").at(-1)}`;
  const cwd = scratchFolder({
    [name]: readFileSync(corpusFile(file), "utf8"),
    "rows.judge.yaml": `${suite}\ntarget: { model: "openai-compatible:rules", baseUrl: "${server.baseUrl}" }\n`,
  });
  const { stdout, stderr, code } = await judgelens(["run", join(cwd, name), "--json"], {
    cwd,
  }).finally(() => server.close());
  assert.equal(code, 0, stderr);
  const { accuracy, macroF1, unknown, classes } = JSON.parse(stdout).summary.classification;
  const rounded = (values: number[]) => values.map((value) => Number(value.toFixed(6)));
  return [
    rounded([accuracy, macroF1, unknown]),
    ...Object.values<Record<string, number>>(classes).map(({ precision, recall, f1, support }) =>
      rounded([precision, recall, f1, support]),
    ),
  ];
}

describe("a classifier's figures, against scikit-learn", () => {
  it("on the banking intents, with the class written in several ways", async () => {
    const figures = await figuresOf(
      "banking/intents.csv",
      "classify: { column: category }",
      INTENTS,
      [(name) => name, (name) => `"${name.toUpperCase()}"`, (name) => `${name}.\n`],
    );
    assert.deepEqual(figures, [
      [0.75, 0.767428, 14],
      [0.461538, 0.9, 0.610169, 40],
      [1.0, 1.0, 1.0, 40],
      [0.962963, 0.65, 0.776119, 40],
      [1.0, 0.975, 0.987342, 40],
      [0.785714, 0.275, 0.407407, 40],
      [1.0, 0.7, 0.823529, 40],
    ]);
  });

  it("on the urgency of the facility messages, in JSON", async () => {
    const suite = "classify: { column: answer, path: urgency }\nfields: { input: fields.input }";
    const figures = await figuresOf("facility/dataset.json", suite, URGENCIES, [
      (urgency) => JSON.stringify({ urgency }),
      (urgency) => `\`\`\`json\n${JSON.stringify({ urgency })}\n\`\`\``,
    ]);
    assert.deepEqual(figures, [
      [0.505, 0.514257, 17],
      [0.666667, 0.792453, 0.724138, 53],
      [0.494505, 0.535714, 0.514286, 84],
      [0.482759, 0.222222, 0.304348, 63],
    ]);
  });
});
