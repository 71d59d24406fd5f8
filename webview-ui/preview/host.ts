import type { Preview, PreviewRequest } from "../../src/protocol/preview";

declare function acquireVsCodeApi(): { postMessage(request: PreviewRequest): void };

const editor = acquireVsCodeApi();

export function send(request: PreviewRequest): void {
  editor.postMessage(request);
}

export function onPreview(listener: (preview: Preview) => void): void {
  window.addEventListener("message", ({ data, origin }: MessageEvent<Preview>) => {
    if (origin === window.origin) listener(data);
  });
}
