import assert from "node:assert/strict";
import * as vscode from "vscode";
import { scores } from "../harness/model-server";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { evaluate, lastRun, useProject, verdicts } from "./project";

interface Request {
  roles: string[];
  text: string;
  options: Record<string, unknown>;
}

const SUITE = "judge: vscode:tiny\ncriteria: [tone]\n";

function* judge({ text }: Request) {
  const reply = scores({ criteria: ["tone"] }, Number(/worth-(\d+)/.exec(text)?.[1]));
  yield reply.slice(0, 10);
  yield reply.slice(10);
}

const named = (name: string) => Object.assign(new Error("Not now"), { name });

describe("The editor's own models", () => {
  const project = useProject();
  let requests: Request[];
  let respond: (request: Request) => Iterable<string> | AsyncIterable<string>;

  beforeEach(async () => {
    requests = [];
    respond = judge;
    const control = await vscode.extensions.getExtension("test.models")!.activate();
    control.respond = (request: Request) => {
      requests.push(request);
      return respond(request);
    };
    project.write("data.judge.yaml", SUITE);
  });

  it("judge from user messages alone, which hold the schema, and are cached", async () => {
    project.write("data.judge.yaml", `${SUITE}maxTokens: 300\n`);
    const { document } = await project.open({ a: 9, b: 3 });
    await evaluate();
    await evaluate(document.uri);

    assert.deepEqual(await verdicts(document.uri), ["1: 9.0 / 10 · pass", "2: 3.0 / 10 · fail"]);
    assert.equal(requests.length, 2);
    assert.deepEqual(requests[0].roles, ["User", "User"]);
    assert.match(requests[0].text, /"required":\["tone"\]/);
    assert.equal(requests[0].options.max_tokens, 300);
  });

  it("are not sent a row that exceeds their context", async () => {
    const long = { input: "Say it all.", output: "word ".repeat(2000) };
    const uri = project.write("data.jsonl", jsonl([project.row("a", 9), long]));
    await vscode.window.showTextDocument(uri);
    await evaluate();

    const [first, second] = await verdicts(uri);
    assert.equal(first, "1: 9.0 / 10 · pass");
    assert.match(second, /^2: Error.*The row takes/);
    assert.equal(requests.length, 1);
  });

  for (const name of ["Error", "ChatRateLimited"]) {
    it(`are asked again after ${name} in the middle of a reply`, async () => {
      respond = function* () {
        respond = judge;
        yield '{"criteria":';
        throw named(name);
      };
      const { document } = await project.open({ a: 9 });
      await evaluate();
      assert.deepEqual(await verdicts(document.uri), ["1: 9.0 / 10 · pass"]);
      assert.equal(requests.length, 2);
    });
  }

  const stops: [code: string, error: Error][] = [
    ["quota", named("ChatQuotaExceeded")],
    ["quota", vscode.LanguageModelError.Blocked("Blocked for a while")],
    ["consent", vscode.LanguageModelError.NoPermissions("Refused")],
    ["model-not-found", vscode.LanguageModelError.NotFound("Gone")],
  ];
  for (const [code, error] of stops) {
    it(`stop the run as ${code} on "${error.message}"`, async () => {
      respond = () => {
        throw error;
      };
      const { document } = await project.open({ a: 9, b: 9, c: 9, d: 9, e: 9 });
      await evaluate();
      assert.equal((await lastRun(document.uri)).error?.code, code);
      assert.ok(requests.length <= 2, `${requests.length} calls`);
    });
  }

  it("take two calls at a time, and Stop does not wait for them", async () => {
    respond = async function* () {
      yield await new Promise<string>(() => {});
    };
    const { document } = await project.open({ a: 9, b: 9, c: 9, d: 9 });
    const running = evaluate();
    await waitFor("two calls", () => requests.length >= 2);
    await vscode.commands.executeCommand("judgelens.stop");
    await running;
    assert.equal((await lastRun(document.uri)).state, "cancelled");
    assert.equal(requests.length, 2);
  });
});
