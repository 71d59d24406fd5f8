import type { VNode } from "preact";
import { plural, type RowContent } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { TextSection } from "./text-section";

function Input({ input }: Pick<RowContent, "input">): VNode {
  if (!Array.isArray(input)) return <TextSection title="Input" text={input} />;
  return (
    <Section title="Input">
      {input.map(({ role, content }, index) => (
        <div key={index} class="text" dir="auto">
          <span class="speaker">{role}</span>
          {content}
        </div>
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
            <div key={index} class="text" dir="auto">
              {context}
            </div>
          ))}
        </Disclosure>
      )}
    </>
  );
}
