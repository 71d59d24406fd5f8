import assert from "node:assert/strict";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { inTurn } from "../support/judging";
import { useProjects } from "./support";

describe("an HTTP service as the target", () => {
  const bench = useProjects();
  let service: ModelServer;
  beforeEach(async () => (service = await startModelServer(() => ({ body: { output: "So." } }))));
  afterEach(() => service.close());
  const project = (target = {}) => bench.project({ target: { url: service.baseUrl, ...target } });

  it("is posted the row, without the judge's key, and is cached by its version", async () => {
    const { run } = project({ version: "1" });
    const { records } = await run({ key: "sk-judge-0123456789" });
    assert.equal(records[0].content.output, "So.");
    assert.deepEqual(service.requests[0].body, { id: "r", input: "Why?" });
    assert.equal(service.requests[0].headers.authorization, undefined);
    assert.equal((await run()).calls, 0);
  });

  it("gets a key only once the user allows its origin", async () => {
    const { command } = project({ apiKeyEnv: "SHOP_KEY", keyHeader: "x-api-key" });
    const env = { SHOP_KEY: "shop-0123456789" };
    const approval = `SHOP_KEY=${new URL(service.baseUrl).origin}`;
    const refused = await command([], env);
    assert.deepEqual([refused.code, service.requests.length], [2, 0]);
    assert.ok(refused.stderr.includes(`--allow-origin ${approval}`));
    assert.equal((await command(["--allow-origin", approval], env)).code, 0);
    assert.equal(service.requests[0].headers["x-api-key"], env.SHOP_KEY);
  });

  it("is asked again after a refusal, but not after a fault of its own", async () => {
    const busy = { status: 429, headers: { "retry-after-ms": "1" } };
    service.respond = inTurn(busy, { status: 500, body: "KeyError: city" });
    const { error, calls } = await project().run();
    assert.match(error.message, /^The target failed\..*HTTP 500 \(KeyError: city\)/);
    assert.equal(calls, 2);
  });

  it("is not followed to another address", async () => {
    service.respond = () => ({ status: 307, headers: { location: bench.server.baseUrl } });
    assert.equal((await project().run()).end.error.code, "target-redirect");
    assert.equal(bench.server.requests.length, 0);
  });
});
