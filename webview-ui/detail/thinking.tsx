import type { VNode } from "preact";
import { Disclosure } from "../components/disclosure";
import { TextBox } from "../components/text-box";

export function Thinking({ text }: { text: string | undefined }): VNode | null {
  if (text === undefined) return null;
  return (
    <Disclosure title="Thinking, not judged">
      <TextBox>{text}</TextBox>
    </Disclosure>
  );
}
