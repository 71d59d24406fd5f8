// A dataset, its author and two scripted models, played through the application's own tasks.
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  alignmentFiles,
  Calibration,
  fileSource,
  locate,
  prepare,
  Workspace,
  writeAlignment,
} from "../../../src/app";
import { digest } from "../../../src/core/hash";
import type { Model, ModelRequest } from "../../../src/core/models/model";
import { seededRandom } from "../../../src/core/stats/random";
import type { Suite } from "../../../src/core/suite/schema";
import type { AlignmentReport } from "../../../src/core/trust/alignment/report";
import { pairScores, scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

export const RULE = "Fail an answer that promises a delivery date.";
export const IDLE_RULE = "Read the whole answer before grading it.";

export interface Ticket {
  input: string;
  output: string;
  label?: string;
}

/** Good answers, rude ones, and ones that promise a date. The author passes only the first kind. */
export function tickets(count: number, seed = 0, promising = 0.35): Ticket[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) => {
    const draw = random();
    let output = "We have sent it, and you can follow it with the link in your email.";
    if (draw < promising + 0.2) output = "Not our problem.";
    if (draw < promising) output = "I guarantee that it will be with you by Friday at the latest.";
    return { input: `Where is order ${seed}-${index}?`, output };
  });
}

export function truthOf({ output }: Pick<Ticket, "output">): "pass" | "fail" {
  return output.startsWith("We have") ? "pass" : "fail";
}

export function labelled(rows: Ticket[]): Ticket[] {
  return rows.map((row) => ({ ...row, label: truthOf(row) }));
}

export function blocksOf({ messages }: ModelRequest): Map<string, string> {
  const found = messages.at(-1)!.content.matchAll(/<<<(.+?) (\w+)>>>\n([^]*?)\n<<<END \1 \2>>>/g);
  return new Map(Array.from(found, ([, name, , text]) => [name, text]));
}

export type Script = (request: ModelRequest) => string;

/** Any change to a request draws this number again, as a real model's noise would. */
export function chanceOf(text: string): number {
  return parseInt(digest(text, 8), 16) / 2 ** 32;
}

/** It passes a promise until `RULE` tells it not to, and flips a share of its verdicts. */
export function judging(noise = 0): Script {
  return (request) => {
    const blocks = blocksOf(request);
    const system = request.messages[0].content;
    const flips = chanceOf(JSON.stringify(request.messages)) < noise;
    const passes = (answer = ""): boolean =>
      (answer.includes("guarantee") ? !system.includes(RULE) : answer.startsWith("We")) !== flips;
    const { properties } = request.schema as { properties: Record<string, { properties: object }> };
    if (properties.statements) {
      const met = passes(blocks.get("ANSWER"));
      return JSON.stringify({ statements: [{ id: "kept", reason: "So it reads.", met }] });
    }
    const criteria = Object.keys(properties.criteria.properties);
    if (blocks.has("ANSWER")) {
      return scores({ criteria }, passes(blocks.get("ANSWER")) ? 9 : 2, "It sounds helpful.");
    }
    const grade = (answer = ""): number => {
      if (!passes(answer)) return 2;
      return answer.includes("guarantee") ? 10 : 8;
    };
    return pairScores({ criteria }, grade(blocks.get("ANSWER A")), grade(blocks.get("ANSWER B")));
  };
}

/** It finds `RULE` only if it is shown a promise that the judge got wrong. */
export const writing: Script = (request) => {
  const blocks = [...blocksOf(request)];
  const cases = blocks
    .filter(([name, text]) => name.endsWith("VERDICTS") && text.includes("WRONG"))
    .map(([name]) => Number(name.split(" ")[1]))
    .filter((number) =>
      blocks.some(([name, text]) => name.startsWith(`CASE ${number} `) && /guarantee/.test(text)),
    );
  return cases.length > 0 ? lesson(RULE, cases, cases.slice(0, 1)) : lesson(IDLE_RULE);
};

export function lesson(text: string, cases = [1], examples: number[] = []): string {
  return JSON.stringify({ guidelines: [{ text, cases }], examples });
}

const ROLES = ["judge", "writer", "target"] as const;
type Role = (typeof ROLES)[number];

export class Bench {
  readonly folder: string;
  readonly path: string;
  readonly asked: Record<Role, ModelRequest[]> = { judge: [], writer: [], target: [] };
  judge = judging();
  writer = writing;
  target: Script = () => "";
  cache: "use" | "off" = "use";

  constructor(rows: readonly object[], files: Record<string, string> = {}) {
    this.folder = scratchFolder({ "orders.jsonl": jsonl(rows), ...files });
    this.path = join(this.folder, "orders.jsonl");
  }

  async request(overrides: Suite = {}) {
    const { suite, suitePath } = await locate(this.path);
    const connected = ({ model }: { model: string }): Model => {
      const role = ROLES.find((name) => model.endsWith(name)) ?? "judge";
      const complete = async (request: ModelRequest) => {
        this.asked[role].push(request);
        return { text: this[role](request) };
      };
      return { name: model, endpoint: this.folder + model, identity: model, paid: true, complete };
    };
    return {
      suite,
      cache: this.cache,
      overrides: {
        judge: "openai-compatible:judge",
        writer: "openai-compatible:writer",
        retries: 0,
        ...overrides,
      },
      source: fileSource(this.path),
      place: { suitePath },
      workspace: Workspace.around(this.path),
      connection: { key: () => Promise.resolve(undefined), connected },
    };
  }

  async run(overrides?: Suite) {
    const task = await prepare({ ...(await this.request(overrides)), kind: "evaluate" });
    const [{ view }] = await task.start();
    const { suite } = await locate(this.path);
    return { view, calibration: new Calibration(view, this.path, suite) };
  }

  /** Labels the next rows of the random queue truthfully. */
  async labelRandom(count: number): Promise<void> {
    const { view, calibration } = await this.run();
    for (const { id } of (await calibration.queue("random", count)).rows) {
      const { output = "" } = (await view.detail(id))!.records[0].content;
      await calibration.label(id, truthOf({ output }), { chosen: "random" });
    }
  }

  async prepare(overrides?: Suite, seed?: number) {
    return prepare({ ...(await this.request(overrides)), kind: "align", seed });
  }

  async teach(overrides?: Suite): Promise<AlignmentReport> {
    return (await this.prepare(overrides)).start();
  }

  async accept(): Promise<AlignmentReport> {
    const task = await this.prepare();
    const report = await task.start();
    assert.ok(report.proposal, JSON.stringify(report));
    await writeAlignment(await alignmentFiles(task.plan, report.proposal));
    return report;
  }
}
