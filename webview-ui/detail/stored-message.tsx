import type { VNode } from "preact";
import type { TextWithImages } from "../../src/protocol/images";
import { TextAndImages } from "../components/text-and-images";
import { ask } from "../host";

/** A message of the shown run, whose images are in its store. */
export function StoredMessage({ message }: { message: TextWithImages }): VNode {
  return <TextAndImages message={message} load={(url) => ask({ method: "image", url })} />;
}
