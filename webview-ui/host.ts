// The page's only way to the extension host.

import type {
  HostEvent,
  HostMessage,
  HostReply,
  PageMessage,
  PanelRequest,
  ResultOf,
} from "../src/protocol/messages";

interface EditorApi {
  postMessage(message: PageMessage): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): EditorApi;

export const editor = acquireVsCodeApi();

const waiting = new Map<number, (reply: HostReply) => void>();
const listeners = new Set<(event: HostEvent) => void>();
// A reply meant for the page before it was hidden must not match a request of this one.
let nextId = Date.now();

window.addEventListener("message", ({ data, origin }: MessageEvent<HostMessage>) => {
  if (origin !== window.origin) return;
  if (data.type === "result" || data.type === "error") {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  } else {
    for (const listener of listeners) listener(data);
  }
});

export function ask<Request extends PanelRequest>(
  request: Request,
): Promise<ResultOf<Request["method"]>> {
  const id = nextId++;
  return new Promise((resolve, reject) => {
    waiting.set(id, (reply) => {
      if (reply.type === "error") reject(new Error(reply.message));
      else resolve(reply.result as ResultOf<Request["method"]>);
    });
    editor.postMessage({ type: "request", id, request });
  });
}

export function onHostEvent(listener: (event: HostEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
