import assert from "node:assert/strict";
import * as vscode from "vscode";
import { scores } from "../harness/model-server";
import { startProxy, type Proxy } from "../harness/proxy";
import { evaluate, useProject, verdicts } from "./project";

const SUITE = "baseUrl: http://judge.test/v1\ncriteria: [tone]\nretries: 0\n";
const REPLY = { choices: [{ message: { content: scores({ criteria: ["tone"] }, 4) } }] };

describe("The editor's proxy", () => {
  const project = useProject();
  let proxy: Proxy;

  before(async () => {
    proxy = await startProxy(() => ({ body: REPLY }));
    await vscode.workspace.getConfiguration("http").update("proxy", proxy.url, true);
  });

  beforeEach(() => proxy.seen.splice(0));

  after(async () => {
    await vscode.workspace.getConfiguration("http").update("proxy", undefined, true);
    proxy.close();
  });

  it("carries the calls to a remote host", async () => {
    project.write("data.judge.yaml", SUITE);
    const { document } = await project.open({ a: 9 });
    await evaluate();
    assert.deepEqual(await verdicts(document.uri), ["1: 4.0 / 10 · fail"]);
    assert.deepEqual(proxy.seen, ["http://judge.test/v1/chat/completions"]);
  });

  it("is not used for this machine", async () => {
    const { document } = await project.open({ a: 9 });
    await evaluate();
    assert.deepEqual(await verdicts(document.uri), ["1: 9.0 / 10 · pass"]);
  });

  it("follows no redirect", async () => {
    proxy.answer = () => ({ status: 307, headers: { location: "http://other.test/v1" } });
    project.write("data.judge.yaml", SUITE);
    await project.open({ a: 9 });
    await evaluate();
    assert.deepEqual(proxy.seen, ["http://judge.test/v1/chat/completions"]);
  });
});
