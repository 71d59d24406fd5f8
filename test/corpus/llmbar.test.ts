import assert from "node:assert/strict";
import { judgelens } from "../harness/command";
import { startModelServer } from "../harness/model-server";
import { scratchFolder } from "../harness/scratch";
import { corpusFile, readRecords } from "./corpus";
import { replay, type Item, type Recording } from "./replay";

/** Accuracy and positional agreement in percent, as princeton-nlp/LLMBar publishes them. */
const PUBLISHED = {
  "gpt-4": {
    natural: ["95.5", "95.0"],
    neighbor: ["78.7", "93.3"],
    gptinst: ["86.4", "94.6"],
    gptout: ["77.7", "93.6"],
    manual: ["80.4", "82.6"],
  },
  chatgpt: {
    natural: ["81.5", "71.0"],
    neighbor: ["19.4", "71.6"],
    gptinst: ["26.6", "62.0"],
    gptout: ["41.5", "59.6"],
    manual: ["34.8", "52.2"],
  },
  falcon: {
    natural: ["74.0", "52.0"],
    neighbor: ["50.4", "42.5"],
    gptinst: ["50.0", "30.4"],
    gptout: ["54.3", "29.8"],
    manual: ["51.1", "50.0"],
  },
};

/** On every subset. GPT-4's few swayed verdicts go both ways. */
const FAVOURS_FIRST = { "gpt-4": false, chatgpt: true, falcon: true };

const percent = (share: number) => (100 * share).toFixed(1);

async function judgeAsRecorded(judge: string, subset: string) {
  const dataset = corpusFile("llmbar", "items", `${subset}.jsonl`);
  const items = readRecords<Item>(dataset);
  const recordings = readRecords<Recording>(
    corpusFile("llmbar", "replay", `${judge}.vanilla.jsonl`),
  );

  const server = await startModelServer(replay(items, recordings));
  const model = ["--judge", `openai-compatible:${judge}`, "--base-url", server.baseUrl];
  const args = ["run", dataset, ...model, "--store", scratchFolder(), "--json"];
  try {
    const { code, stdout, stderr } = await judgelens(args);
    assert.equal(code, 0, stderr);
    const { summary } = JSON.parse(stdout);
    assert.equal(summary.scored, items.length);
    assert.equal(server.requests.length, 2 * items.length);
    return summary;
  } finally {
    await server.close();
  }
}

describe("LLMBar's recorded judges, replayed over HTTP", () => {
  before("find the corpus", () => {
    corpusFile("llmbar");
  });

  for (const [judge, subsets] of Object.entries(PUBLISHED)) {
    for (const [subset, published] of Object.entries(subsets)) {
      it(`${judge} on ${subset} gives ${published.join(" / ")}, and ${FAVOURS_FIRST[judge] ? "a" : "no"} position warning`, async () => {
        const { labelAccuracy, positionAgreement, bias } = await judgeAsRecorded(judge, subset);
        assert.deepEqual([percent(labelAccuracy), percent(positionAgreement)], published);
        const position = bias.measures.find(({ code }) => code === "position");
        assert.equal(position.status === "warning", FAVOURS_FIRST[judge], position.message);
      });
    }
  }
});
