import type { VNode } from "preact";
import { plural, type RowContent } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { RowText } from "../text/row-text";
import { MessageBox } from "./stored-message";
import { TextSection } from "./text-section";

function Input({ input }: Pick<RowContent, "input">): VNode | null {
  if (!input?.length) return null;
  if (!Array.isArray(input)) return <TextSection title="Input" text={input} />;
  return (
    <Section title="Input">
      {input.map((message, index) => (
        <MessageBox key={index} message={message} label={message.role} />
      ))}
    </Section>
  );
}

export function Inputs({ input, contexts = [] }: Pick<RowContent, "input" | "contexts">): VNode {
  return (
    <>
      <Input input={input} />
      {contexts.length > 0 && (
        <Disclosure title={plural(contexts.length, "context")}>
          {contexts.map((context, index) => (
            <RowText key={index} text={context} />
          ))}
        </Disclosure>
      )}
    </>
  );
}
