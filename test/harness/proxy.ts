import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Proxy {
  url: string;
  /** The address of each request that it answered. */
  seen: string[];
  answer(body: string): { status?: number; headers?: Record<string, string>; body?: unknown };
  close(): void;
}

/** A proxy that forwards nowhere: it answers for made-up `.test` hosts itself, and refuses others. */
export async function startProxy(answer: Proxy["answer"]): Promise<Proxy> {
  const http = createServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url ?? "", `http://${incoming.headers.host}`);
    if (!url.hostname.endsWith(".test")) return void outgoing.writeHead(403).end();
    proxy.seen.push(url.href);
    const { status = 200, headers, body = {} } = proxy.answer(await text(incoming));
    outgoing.writeHead(status, { ...headers, connection: "close" }).end(JSON.stringify(body));
  });
  http.on("connect", ({ url }, socket) => {
    socket.on("error", () => socket.destroy());
    if (!url?.endsWith(".test:80")) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    http.emit("connection", socket);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");

  const proxy: Proxy = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    seen: [],
    answer,
    close: () => http.close().closeAllConnections(),
  };
  return proxy;
}
