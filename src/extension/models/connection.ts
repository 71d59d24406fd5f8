import type { Connection } from "../../app";
import { editorModel } from "./editor-model";
import { editorTransport } from "./transport";

/** How models are reached from the editor. */
export function editorConnection(key: Connection["key"]): Connection {
  return { key, transport: editorTransport, editorModel };
}
