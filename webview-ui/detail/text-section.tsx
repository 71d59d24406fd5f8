import type { ComponentChildren, VNode } from "preact";
import { Section } from "../components/section";
import { TextBox } from "../components/text-box";

export interface TitledText {
  title: string;
  /** The model that wrote the text. */
  model?: string;
  text: string | undefined;
}

interface TextSectionProps extends TitledText {
  aside?: ComponentChildren;
  /** The same text with marks, to show in its place. */
  marked?: ComponentChildren;
}

export function TextSection({ title, model, text, aside, marked }: TextSectionProps): VNode | null {
  if (text === undefined) return null;
  const extras = (
    <>
      <span class="muted ellipsis">{model}</span>
      {aside}
    </>
  );
  return (
    <Section title={title} aside={extras}>
      <TextBox>{text === "" ? <em class="muted">Empty</em> : (marked ?? text)}</TextBox>
    </Section>
  );
}
