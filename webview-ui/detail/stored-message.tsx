import type { VNode } from "preact";
import type { TextWithImages } from "../../src/protocol/images";
import { TextAndImages } from "../components/text-and-images";
import { TextBox } from "../components/text-box";
import { ask } from "../host";
import { RowText } from "../text/row-text";

/** A message of the shown run, whose images are in its store. */
export function StoredMessage({ message }: { message: TextWithImages }): VNode {
  return <TextAndImages message={message} load={(url) => ask({ method: "image", url })} />;
}

export function MessageBox({ message, label }: { message: TextWithImages; label?: string }): VNode {
  if (!message.images) return <RowText text={message.content} label={label} />;
  return (
    <TextBox>
      {label !== undefined && <span class="speaker">{label}</span>}
      <StoredMessage message={message} />
    </TextBox>
  );
}
