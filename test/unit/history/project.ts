import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  assessChange,
  fileSource,
  locate,
  prepare,
  recentRuns,
  RunCatalog,
  Workspace,
} from "../../../src/app";
import { digest } from "../../../src/core/hash";
import type { RunHeader } from "../../../src/core/runs/run";
import { addMark } from "../../../src/store/run-marks";
import { judgelens } from "../../harness/command";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { NO_KEYS } from "../support/judging";

export const ROWS = 12;
export const WRITER = "openai-compatible:writer";
const SUITE = "a.judge.yaml";

/** The writer repeats its prompt, and the judge dislikes rudeness. */
export function respond(request) {
  if (request.body.model !== "judge") return request.text;
  return scores(request, request.text.includes("rude") ? 1 : 10);
}

/** Two prompts, and a dataset whose rows have no ids. Its suite names the first prompt. */
export class Project {
  readonly folder = scratchFolder({
    ".git/HEAD": "",
    "a.jsonl": jsonl(Array.from({ length: ROWS }, (_, n) => ({ input: `Question ${n}?` }))),
    "p.md": "Be kind. {{input}}",
    "q.md": "Be calm. {{input}}",
  });
  readonly workspace = new Workspace(this.folder);
  readonly catalog = new RunCatalog(this.workspace);

  constructor(readonly server: ModelServer) {
    this.suite({});
  }

  path = (name: string): string => join(this.folder, name);
  read = (name: string): string => readFileSync(this.path(name), "utf8");
  write = (name: string, text: string): void => writeFileSync(this.path(name), text);
  say = (word: string, name = "p.md"): void => this.write(name, `Be ${word}. {{input}}`);
  command = (...words: string[]) => judgelens(words, { cwd: this.folder });

  suite(keys: object, name = SUITE): void {
    const models = { target: WRITER, judge: "openai-compatible:judge" };
    const calls = { baseUrl: this.server.baseUrl, concurrency: 2, retries: 0 };
    this.write(name, JSON.stringify({ prompt: "p.md", ...models, ...calls, ...keys }));
  }

  async request(file = SUITE) {
    const { datasetPath, suite, suitePath } = await locate(this.path(file));
    const { workspace } = this;
    const source = fileSource(datasetPath);
    return { source, suite, place: { suitePath }, connection: NO_KEYS, workspace };
  }

  /** A run for each variant. */
  async judge(file = SUITE, more = {}) {
    return this.start(await prepare({ kind: "evaluate", ...(await this.request(file)), ...more }));
  }

  async save(file = SUITE, signal?: AbortSignal) {
    const step = { save: { mostCalls: 200 } };
    return this.start(
      await prepare({ kind: "change", step, ...(await this.request(file)) }),
      signal,
    );
  }

  async recent(dataset = "a.jsonl"): Promise<string[]> {
    return (await recentRuns(this.workspace, dataset)).map(({ header }) => header.runId);
  }

  async pinned(): Promise<string[]> {
    return (await this.catalog.list()).filter(({ pinned }) => pinned).map(({ runId }) => runId);
  }

  /** Takes out of every journal what 0.1.0 did not write, and pins these runs as it did. */
  asReleased(...pinned: string[]): void {
    const runs = join(".judgelens", "runs");
    for (const name of readdirSync(this.path(runs)).filter((one) => /^\d/.test(one))) {
      const [first, ...rest] = this.read(join(runs, name)).split("\n");
      const header: RunHeader = JSON.parse(first);
      const { variant, prompt, target, fingerprint } = header.subject;
      const subject = { variant, prompt: { ...prompt, includes: undefined }, target, fingerprint };
      // Rows point into the journal by offset, so the line keeps its length.
      const line = JSON.stringify({ ...header, suite: undefined, subject }).padEnd(first.length);
      this.write(join(runs, name), [line, ...rest].join("\n"));
      if (!pinned.includes(header.runId)) continue;
      const key = digest(JSON.stringify([header.dataset, variant ?? null]));
      addMark(this.workspace.store, { type: "pin", runId: header.runId, line: key });
    }
  }

  private async start(task, signal?: AbortSignal) {
    this.server.requests.length = 0;
    const runs = [];
    for (const { view, end } of await task.start({ signal })) {
      const { standing } = await assessChange(this.workspace, view, { mayRunGit: false });
      const { verdict, baseRunId: base } = standing ?? {};
      const { errors } = view.overview().summary;
      const calls = this.server.requests.length;
      runs.push({ view, id: view.header.runId, state: end.state, errors, verdict, base, calls });
    }
    return runs;
  }
}

export async function startProject(): Promise<Project> {
  return new Project(await startModelServer(respond));
}
