import type { VNode } from "preact";
import { Disclosure } from "../components/disclosure";
import { RowText } from "../text/row-text";

export function Thinking({ text }: { text: string | undefined }): VNode | null {
  if (!text?.trim()) return null;
  return (
    <Disclosure title="Thinking, not judged">
      <RowText text={text} />
    </Disclosure>
  );
}
