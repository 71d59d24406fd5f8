import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { fetchTransport } from "../../../src/extension/models/transport";
import { startModelServer } from "../../harness/model-server";

const get = (url: string) =>
  fetchTransport({ method: "GET", url, headers: {}, signal: new AbortController().signal });

describe("the transport over fetch", () => {
  it("gives a redirect as it came", async () => {
    const server = await startModelServer(() => ({
      status: 307,
      headers: { Location: "/elsewhere" },
      body: "Déplacé",
    }));
    const { status, headers, text } = await get(server.baseUrl).finally(server.close);
    assert.deepEqual([status, headers.location, text], [307, "/elsewhere", "Déplacé"]);
    assert.equal(server.requests.length, 1);
  });

  it("keeps the code of a failure", async () => {
    const server = createServer((socket) => socket.once("data", () => socket.resetAndDestroy()));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await assert.rejects(get(url), { code: "ECONNRESET" }).finally(() => server.close());
  });
});
