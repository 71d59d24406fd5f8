// The scenarios whose requests and cache keys are recorded.

import { jsonl } from "../../harness/scratch";
import type { Identity } from "./cache-keys";
import type { Scenario } from "./play";
import { ASKED, CONTEXTS, PAIR, PLAIN, RANKED, REFERENCE, suite, TRACE } from "./rows";

const GROUNDED = { reference: [REFERENCE, "09:00"], contexts: CONTEXTS };
const CHAT = [
  { role: "system", content: "Speak for the shop." },
  { role: "user", content: "Hello." },
  { role: "assistant", content: "Hello!" },
  { role: "user", content: "When do you open?" },
];
const TAILORED = {
  instructions: "The shop is shut on Sundays.",
  scale: { min: 0, max: 4 },
  criteria: [
    "tone",
    {
      name: "empathy",
      description: "Is it warm?",
      weight: 2,
      scale: { min: 1, max: 5 },
      levels: { 1: "Cold", 5: "Warm" },
    },
  ],
};
const PRESETS = [
  ...["helpfulness", "correctness", "completeness", "factual accuracy", "instruction following"],
  ...["conciseness", "creativity", "tone", "code readability", "safety", "wit"],
];

/** Runs each dataset once, with its suite. */
function runs(cases: Record<string, [settings: object, ...rows: object[]]>): Scenario {
  const files = {};
  for (const [name, [settings, ...rows]] of Object.entries(cases)) {
    files[`${name}.jsonl`] = jsonl(rows);
    files[`${name}.judge.yaml`] = suite(settings);
  }
  const steps = Object.keys(cases).map((name) => `run ${name}.jsonl`);
  return { files, steps, models: [["openai:judge", "/v1"]] };
}

/** A mode as it comes, on rows with and without references and contexts, and then tailored. */
function mode(name: string, row: object, more: object[] = [], tailored = {}): Scenario {
  return runs({
    plain: [{ mode: name }, row, { ...row, ...GROUNDED }, ...more],
    tailored: [{ mode: name, ...TAILORED, ...tailored }, row],
  });
}

const REVISED = { promptVersion: 2 };
const OWN = {
  judgePrompt: "judge.md",
  purpose: "It answers questions about the shop.",
  instructions: "file://policy.md",
  guidelines: "shop.guidelines.yaml",
  language: "German",
  examples: [{ input: "Do you ship?", output: "Dunno.", verdict: "fail", reason: "We do." }],
};

/** One row of each mode, and any `more` suites. A baseline judges them all in one command. */
function everyMode(settings: object, more = {}, files = {}): Scenario {
  const scenario = runs({
    pointwise: [settings, PLAIN],
    reference: [settings, { ...PLAIN, reference: REFERENCE }],
    pairwise: [settings, PAIR],
    rubric: [{ ...settings, rubric: ["Is polite"] }, PLAIN],
    rag: [settings, { ...PLAIN, ...GROUNDED }],
    agent: [settings, TRACE],
    conversation: [{ ...settings, mode: "conversation" }, TRACE],
    ...more,
  });
  return { ...scenario, files: { ...scenario.files, ...files }, steps: ["baseline ."] };
}

/** The path that each provider adds to a bare origin. */
const PROVIDERS = {
  openai: "/v1",
  "openai-compatible": "",
  azure: "/openai/v1",
  anthropic: "/v1",
  gemini: "/v1beta",
  groq: "/openai/v1",
  ollama: "",
};
const EMBEDDING = ["openai", "openai-compatible", "azure", "ollama"];
const PARAMS = { seed: 7, temperature: 0 };
const DATED = { "api-version": "2024-10-21" };

const at = (model: string, more = {}) => ({ model, baseUrl: "$SERVER", ...more });
const everyProvider = (model: string, params?: object) =>
  Object.entries(PROVIDERS).map(([name, path]): Identity => [`${name}:${model}`, path, params]);

const asJudges = runs({
  ...Object.fromEntries(
    Object.keys(PROVIDERS).map((name) => [
      name,
      [
        {
          judge: at(`${name}:judge`),
          embeddings: EMBEDDING.includes(name) ? at(`${name}:vectors`) : undefined,
        },
        { ...ASKED, output: "At nine. [repair]", reference: REFERENCE },
      ],
    ]),
  ),
  ...Object.fromEntries(
    ["openai", "anthropic", "gemini", "ollama"].map((name) => [
      `${name}-tuned`,
      [
        { judge: at(`${name}:judge`, { params: PARAMS }), maxTokens: 500 },
        { ...PLAIN, contexts: CONTEXTS },
      ],
    ]),
  ),
  "azure-dated": [
    {
      judge: at("azure:judge", { params: DATED }),
      embeddings: at("azure:vectors", { params: DATED }),
    },
    { ...PLAIN, reference: REFERENCE },
  ],
});

const EVERY_TARGET = Object.keys(PROVIDERS).map((name) => at(`${name}:writer`));
const PROMPTY = `---
model:
  parameters: { temperature: 0.5, max_tokens: 64, top_p: 0.9, stop: [END], seed: 3 }
---
system:
Speak for the shop.

user:
Hello.

assistant:
Hello!

user:
{{input}}
`;

export const REQUESTS: Record<string, Scenario> = {
  "requests-pointwise": runs({
    plain: [
      { mode: "pointwise" },
      PLAIN,
      { ...PLAIN, ...GROUNDED },
      { input: CHAT, output: "At nine." },
      { ...ASKED, output: "Soon. [repair]" },
    ],
    tailored: [{ ...TAILORED, samples: 3 }, PLAIN],
    presets: [{ criteria: PRESETS, scale: { min: 0, max: 100 } }, PLAIN],
  }),
  "requests-reference": mode("reference", { ...PLAIN, reference: REFERENCE }, [PLAIN]),
  "requests-pairwise": mode("pairwise", PAIR, [], { bothOrders: false, samples: 2 }),
  "requests-ranking": runs({
    robin: [{}, RANKED],
    "one-order": [
      { ...TAILORED, bothOrders: false },
      { ...RANKED, ...GROUNDED },
    ],
    pointwise: [{ ranking: { method: "pointwise" } }, RANKED, { ...RANKED, ...GROUNDED }],
  }),
  "requests-rubric": mode(
    "rubric",
    { ...PLAIN, rubric: ["Names the hour"] },
    [{ ...ASKED, output: "Soon. [repair]", rubric: ["Is brief"] }],
    { rubric: [{ id: "polite", text: "Is polite" }], samples: 5, stopWhenSettled: true },
  ),
  "requests-rag": runs({
    plain: [
      {},
      { ...PLAIN, contexts: CONTEXTS },
      { ...PLAIN, ...GROUNDED },
      { ...PLAIN, contexts: [] },
    ],
    answer: [
      { ...TAILORED, criteria: [{ name: "faithfulness", description: "Be strict." }, "tone"] },
      { ...PLAIN, ...GROUNDED },
    ],
    retrieval: [{ criteria: ["context precision", "context recall"] }, { ...PLAIN, ...GROUNDED }],
  }),
  "requests-agent": mode("agent", TRACE, [{ ...ASKED, steps: [{ tool: "hours" }] }]),
  "requests-conversation": {
    ...runs({
      plain: [{ mode: "conversation" }, { messages: CHAT }, TRACE],
      rubric: [
        { mode: "conversation", rubric: ["Is polite"] },
        { input: CHAT, output: "At nine." },
      ],
      played: [
        { mode: "conversation", target: at("openai:writer"), maxTurns: 2 },
        { messages: CHAT },
        { scenario: "You want to know the opening hours.", persona: "Terse" },
      ],
    }),
    models: [
      ["openai:judge", "/v1"],
      ["openai:writer", "/v1"],
    ],
  },
  "requests-revised": everyMode(REVISED, {
    presets: [{ ...REVISED, criteria: PRESETS, scale: { min: 0, max: 100 } }, PLAIN],
  }),
  "requests-own-judge": everyMode(OWN, undefined, {
    "judge.md": "You are the shop's owner. Would you have said that?",
    "policy.md": "The shop is shut on Sundays.",
    "shop.guidelines.yaml": "version: 1\nguidelines: [{ text: A guess fails., rows: [q1] }]",
  }),
  "requests-judges": {
    ...asJudges,
    models: [
      ...everyProvider("judge"),
      ...everyProvider("judge", PARAMS),
      ...everyProvider("vectors"),
      ...everyProvider("judge", DATED),
      ...everyProvider("vectors", DATED),
    ],
  },
  "requests-targets": {
    files: {
      "asked.jsonl": jsonl([{ ...ASKED, reference: REFERENCE, shop: "Oslo" }]),
      "reply.prompty": PROMPTY,
      "reply.md": "Answer for {{shop}}: {{input}}",
      "bare.judge.yaml": suite({ dataset: "asked.jsonl", judge: "none", target: EVERY_TARGET }),
      "prompted.judge.yaml": suite({
        dataset: "asked.jsonl",
        judge: "none",
        prompt: "reply.prompty",
        target: EVERY_TARGET,
      }),
      "shown.judge.yaml": suite({
        dataset: "asked.jsonl",
        prompt: "reply.md",
        task: "Answer a customer.",
        showPrompt: true,
        target: at("openai:writer"),
      }),
      "service.judge.yaml": suite({
        dataset: "asked.jsonl",
        mode: "rag",
        prompt: "reply.md",
        target: { url: "$SERVER/answer", apiKeyEnv: "SHOP_KEY" },
      }),
    },
    steps: [
      "run bare.judge.yaml",
      "run prompted.judge.yaml --no-cache",
      "run shown.judge.yaml",
      "run service.judge.yaml",
    ],
    models: [...everyProvider("writer"), ["openai:judge", "/v1"]],
  },
  "requests-trials": {
    ...runs({ two: [{}, PLAIN, { input: "Do you ship?", output: "Dunno." }] }),
    steps: ["audit two.jsonl", "consistency two.jsonl --repeats 2"],
  },
};
