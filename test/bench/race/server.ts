import { fork } from "node:child_process";
import { once } from "node:events";
import { bundled } from "./process";

export interface Traffic {
  calls: number;
  /** Of the requests' bodies. */
  bytes: number;
  mostInFlight: number;
}

export interface ServerOrder {
  /** A file for the bodies of the requests until the next order, one to a line. */
  recordTo?: string;
}

export interface Server {
  origin: string;
  /** The traffic since the last time. */
  takeTraffic(order?: ServerOrder): Promise<Traffic>;
}

/** Lends `use` a server on a free loopback port, in a process of its own. */
export async function withServer<Result>(
  latencyMs: number,
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  const child = fork(await bundled("server-process"), [String(latencyMs)], { execArgv: [] });
  const [port] = await once(child, "message");
  try {
    return await use({
      origin: `http://127.0.0.1:${port}`,
      async takeTraffic(order = {}) {
        child.send(order);
        return (await once(child, "message"))[0];
      },
    });
  } finally {
    child.disconnect();
  }
}
