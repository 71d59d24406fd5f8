import type { VNode } from "preact";
import { plural, type RowContent } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { TextBox } from "../components/text-box";
import { StoredMessage } from "./stored-message";
import { TextSection } from "./text-section";

function Input({ input }: Pick<RowContent, "input">): VNode {
  if (!Array.isArray(input)) return <TextSection title="Input" text={input} />;
  return (
    <Section title="Input">
      {input.map((message, index) => (
        <TextBox key={index}>
          <span class="speaker">{message.role}</span>
          <StoredMessage message={message} />
        </TextBox>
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
            <TextBox key={index}>{context}</TextBox>
          ))}
        </Disclosure>
      )}
    </>
  );
}
