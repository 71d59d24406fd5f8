import assert from "node:assert/strict";
import * as vscode from "vscode";
import { requestsFor } from "../../src/extension/authoring/preview-requests";
import { editorModel } from "../../src/extension/models/editor-model";
import { listEditorModels } from "../../src/extension/models/editor-models";
import { scores } from "../harness/model-server";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { evaluate, lastRun, useProject, verdicts } from "./project";

interface Request {
  roles: string[];
  text: string;
  parts: unknown[][];
  options: Record<string, unknown>;
  tools?: object[];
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
  let respond: (request: Request) => Iterable<string | object> | AsyncIterable<string>;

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

  describe("with tools and images", () => {
    const parameters = { type: "object", properties: { port: { type: "string" } } };
    const tools = [{ name: "tides", description: "Today's tides.", parameters }];
    const question = { role: "user", content: "When is high tide?" };
    const picture = (url: string) => ({
      role: "user",
      content: "Is this Oban?",
      images: [{ url, at: 7 }],
    });
    const DOT =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";
    const PNG = `data:image/png;base64,${DOT}`;
    const ask = async (id: string, request, params = {}) =>
      (await editorModel({ model: `vscode:${id}`, params }, id)).complete(request, {
        signal: new AbortController().signal,
      });

    it("give calls, and get the results in one message", async () => {
      const calls = ["Oban", "Leith"].map((port) => ({ id: port, name: "tides", input: { port } }));
      respond = () => calls;
      const { text, toolCalls } = await ask("able", { messages: [question], tools });
      assert.deepEqual(
        [text, toolCalls[1]],
        ["", { id: "Leith", name: "tides", arguments: '{"port":"Leith"}' }],
      );
      assert.deepEqual(requests[0].tools, [
        { name: "tides", description: "Today's tides.", inputSchema: parameters },
      ]);

      const results = calls.map(({ id }) => ({ role: "tool", toolCallId: id, content: "Noon" }));
      await ask("able", {
        messages: [question, { role: "assistant", content: "", toolCalls }, ...results],
        tools,
      });
      assert.deepEqual(requests[1].roles, ["User", "Assistant", "User"]);
      assert.deepEqual(requests[1].parts.slice(1), [
        calls,
        calls.map(({ id }) => ({ id, result: ["Noon"] })),
      ]);
    });

    it("get the tools in their params as tools", async () => {
      respond = () => ["Noon."];
      await ask(
        "able",
        { messages: [question] },
        { tools: [{ type: "function", function: tools[0] }] },
      );
      assert.deepEqual(requests[0].tools, [
        { name: "tides", description: "Today's tides.", inputSchema: parameters },
      ]);
    });

    it("get an image in its place", async () => {
      respond = () => ["Yes."];
      await ask("able", { messages: [picture(PNG)] });
      assert.deepEqual(requests[0].parts, [["Is this", { "image/png": DOT }, " Oban?"]]);
    });

    it("blame an image that the editor cannot read", async () => {
      const messages = [picture("data:image/png;base64,AAAA")];
      await assert.rejects(ask("able", { messages }), { code: "image", message: /with an image/ });
    });

    it("are not sent what they do not take", async () => {
      const failing = (message: RegExp) => ({ remedy: "fail-row", message });
      await assert.rejects(ask("tiny", { messages: [question], tools }), failing(/takes no tools/));
      await assert.rejects(ask("tiny", { messages: [picture(PNG)] }), failing(/takes no images/));
      const messages = [picture("https://images.example/oban.png")];
      await assert.rejects(ask("able", { messages }), failing(/cannot take an image's address/));
      assert.equal(requests.length, 0);
    });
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

  describe("of Copilot's", () => {
    let added: vscode.Disposable;
    before(async () => {
      const control = await vscode.extensions.getExtension("test.models")!.activate();
      const vendors = ["copilot", "copilotcli", "claude-code"];
      added = vscode.Disposable.from(...vendors.map((vendor) => control.addModel(vendor, "pilot")));
    });
    after(() => added.dispose());

    it("are listed without those that only serve a chat session", async () => {
      assert.equal((await vscode.lm.selectChatModels({ id: "pilot" })).length, 3);
      const listed = (await listEditorModels()).filter(({ chat }) => chat.id === "pilot");
      assert.deepEqual(
        listed.map(({ id, chat }) => [id, chat.vendor]),
        [["pilot", "copilot"]],
      );
      const id = "claude-code/pilot";
      await assert.rejects(editorModel({ model: `vscode:${id}` }, id), /its own chat session/);
    });

    it("are asked again only after a failure that may pass", async () => {
      // In the words of Copilot's own source.
      const failures = [
        ["Response got filtered.", "refused", "fail-row"],
        ["Response too long.", "cut-off", "fail-row"],
        ["Message exceeds token limit.", "too-long", "fail-row"],
        ["Cannot have more than 128 tools per request.", "tools", "fail-row"],
        ['Request Failed: 400 {"error":{"code":"invalid_request_body"}}', "rejected", "fail-row"],
        [
          'Request Failed: 400 {"error":{"code":"model_not_supported"}}',
          "model-not-found",
          "stop-run",
        ],
        ["Request Failed: 408 ", "server", "retry"],
        ["Server error: 500", "server", "retry"],
        ["token expired or invalid: 401", "server", "retry"],
      ];
      for (const [message, code, remedy] of failures) {
        respond = () => {
          throw new Error(message);
        };
        const model = await editorModel({ model: "vscode:pilot" }, "pilot");
        const messages = [{ role: "user" as const, content: "Hello." }];
        const { signal } = new AbortController();
        await assert.rejects(model.complete({ messages }, { signal }), { code, remedy });
      }
    });

    it("say what they do to a prompt, in the run and in the preview", async () => {
      const prompt = project.write(
        "ask.md",
        "---\ntemperature: 0\ntop_p: 0.5\n---\nAnswer: {{input}}",
      );
      const uri = project.write("data.jsonl", jsonl([{ id: "a", input: "Is it worth-9?" }]));
      const previewed = async (target: string) => {
        const use = { uri, suite: { judge: "vscode:tiny", target } };
        const { notices } = await requestsFor(prompt, use as never, { id: "a", line: 1 } as never);
        return notices.map(({ text }) => text).join("\n");
      };
      const told = /Copilot adds a system prompt[^]*Copilot ignores top_p\./;
      assert.match(await previewed("vscode:pilot"), told);
      assert.doesNotMatch(await previewed("vscode:tiny"), /Copilot/);

      project.write("data.judge.yaml", `${SUITE}prompt: ask.md\ntarget: vscode:pilot\n`);
      await vscode.window.showTextDocument(uri);
      await evaluate();
      assert.match((await lastRun(uri)).notices.join("\n"), told);
    });
  });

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
