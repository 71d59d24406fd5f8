// A support prompt with gaps, its rows and three scripted models, played through the real task.
import { join } from "node:path";
import {
  fileSource,
  type ImproveRequest,
  locate,
  prepare,
  type StartOptions,
  Workspace,
} from "../../../src/app";
import type { Model, ModelRequest, ModelSpec } from "../../../src/core/models/model";
import type { Suite } from "../../../src/core/suite/schema";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { blocksOf, chanceOf, type Script } from "../alignment/bench";

export const PROMPT = "Answer the customer politely.\n\nQuestion: {{input}}\n";

/** The target gets these topics wrong until the prompt has their rule. It knows the others. */
export const GAPS = ["refund", "warranty"];
const TOPICS = [...GAPS, "delivery", "account"];

export const ruleFor = (topic: string): string => `Look up the ${topic} policy first.`;

export interface Question {
  input: string;
  [field: string]: unknown;
}

/** Each has a mark of its own, such as `#3-17#`, that shows where its text has gone. */
export function questions(count: number, batch = 0, topics = TOPICS): Question[] {
  return Array.from({ length: count }, (_, index) => {
    const topic = topics[index % topics.length];
    return { id: `q${index}`, input: `Ticket #${batch}-${index}# is about ${topic}.`, topic };
  });
}

export const textOf = ({ messages }: ModelRequest): string =>
  messages.map(({ content }) => content).join("\n");

const topicIn = (text = ""): string => /is about (\w+)/.exec(text)?.[1] ?? "";

/** With `noise`, it gets that share of its answers the other way round, afresh for each prompt. */
export function answering(noise = 0): Script {
  return (request) => {
    const text = textOf(request);
    const topic = topicIn(text);
    const knows = !GAPS.includes(topic) || text.includes(ruleFor(topic));
    return knows !== chanceOf(text) < noise ? `Right: ${topic}` : "A guess";
  };
}

export function grading(noise = 0): Script {
  return (request) => {
    const blocks = blocksOf(request);
    const passes = blocks.get("ANSWER")!.startsWith("Right") !== chanceOf(textOf(request)) < noise;
    const reason = passes ? "It is right." : "It ignores the policy.";
    const { properties } = request.schema as { properties: Record<string, { properties: object }> };
    if (properties.statements)
      return JSON.stringify({ statements: [{ id: "right", reason, met: passes }] });
    const criteria = Object.keys(properties.criteria.properties);
    return scores({ criteria }, passes ? 10 : 1, reason);
  };
}

export function edit(request: ModelRequest, line: string): string {
  return JSON.stringify({ reason: line, prompt: `${line}\n${blocksOf(request).get("PROMPT")}` });
}

/** It adds one rule at a time, for a topic that it is shown and that the prompt lacks. */
export const fixing: Script = (request) => {
  const blocks = blocksOf(request);
  const topic = [...blocks.values()]
    .map(topicIn)
    .find((one) => GAPS.includes(one) && !blocks.get("PROMPT")!.includes(ruleFor(one)));
  return topic ? edit(request, ruleFor(topic)) : idling(request);
};

/** No edit of its makes any difference but to the noise. */
export const idling: Script = (request) =>
  edit(request, `Take care, ${Math.floor(chanceOf(textOf(request)) * 1e9)} times.`);

type Role = "target" | "judge" | "writer";

export class Shop {
  readonly folder: string;
  readonly asked: Record<Role, ModelRequest[]> = { target: [], judge: [], writer: [] };
  target = answering();
  judge = grading();
  writer = fixing;
  cache: "use" | "off" = "use";
  /** All that the models have reported. */
  tokens = 0;

  /** `suite` is added to the prompt, the target, the judge and the writer. */
  constructor(rows: readonly object[], suite: object = {}, files: Record<string, string> = {}) {
    const models = {
      prompt: "reply.prompt.md",
      target: "openai-compatible:target",
      judge: "openai-compatible:judge",
      writer: "openai-compatible:writer",
      retries: 0,
    };
    this.folder = scratchFolder({
      "tickets.jsonl": jsonl(rows),
      "tickets.judge.yaml": JSON.stringify({ ...models, ...suite }),
      "reply.prompt.md": PROMPT,
      ...files,
    });
  }

  get calls(): number {
    return Object.values(this.asked).flat().length;
  }

  async prepare(overrides: Suite = {}, more: Partial<ImproveRequest> = {}, file = "tickets.jsonl") {
    const path = join(this.folder, file);
    const { suite, suitePath } = await locate(path);
    return prepare({
      kind: "improve",
      suite,
      overrides,
      cache: this.cache,
      source: fileSource(path),
      place: { suitePath },
      workspace: Workspace.around(path),
      connection: { key: () => Promise.resolve(undefined), connected: this.connected },
      ...more,
    });
  }

  async improve(overrides?: Suite, more?: Partial<ImproveRequest>, options?: StartOptions) {
    return (await this.prepare(overrides, more)).start(options);
  }

  /** A model with an address is a test's own server. */
  private readonly connected = ({ model, baseUrl }: ModelSpec): Model | undefined => {
    if (baseUrl) return undefined;
    const role = (/target|writer/.exec(model)?.[0] ?? "judge") as Role;
    const complete = async (request: ModelRequest) => {
      this.asked[role].push(request);
      const text = this[role](request);
      const [inputTokens, outputTokens] = [textOf(request), text].map(({ length }) => length >> 2);
      this.tokens += inputTokens + outputTokens;
      return { text, usage: { inputTokens, outputTokens } };
    };
    return { name: model, endpoint: this.folder + model, identity: model, paid: true, complete };
  };
}

/** The marks of these rows that any request to the writer holds. */
export function seenByWriter(shop: Shop, rows: Question[], ids: string[]): string[] {
  const read = shop.asked.writer.map(textOf).join("\n");
  return rows
    .filter(({ id }) => ids.includes(id as string))
    .map(({ input }) => /#.+#/.exec(input)![0])
    .filter((mark) => read.includes(mark));
}
