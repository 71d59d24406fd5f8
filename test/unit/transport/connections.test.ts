import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { directTransport } from "../../../src/providers/transport";

describe("the transport's connections", () => {
  it("are no more than the calls in flight, and give each call its own response", async () => {
    let connections = 0;
    const server = createServer((request, response) => request.pipe(response))
      .on("connection", () => connections++)
      .listen(0, "127.0.0.1");
    await once(server, "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const { signal } = new AbortController();

    async function callInTurn(caller: string): Promise<void> {
      for (let call = 0; call < 5; call++) {
        const body = `${caller} ${call}`;
        const { text } = await directTransport({ method: "POST", url, headers: {}, body, signal });
        assert.equal(text, body);
      }
    }

    try {
      await Promise.all(["a", "b", "c", "d"].map(callInTurn));
      assert.equal(connections, 4);
    } finally {
      server.close().closeAllConnections();
    }
  });
});
