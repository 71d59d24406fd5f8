import type { ComponentChildren, VNode } from "preact";
import { Section } from "../components/section";
import type { MarkedSpan } from "../text/marks";
import { RowText } from "../text/row-text";

export interface TitledText {
  title: string;
  /** The model that wrote the text. */
  model?: string;
  text: string | undefined;
}

interface TextSectionProps extends TitledText {
  aside?: ComponentChildren;
  spans?: MarkedSpan[];
}

export function TextSection({ title, model, text, aside, spans }: TextSectionProps): VNode | null {
  if (text === undefined) return null;
  const extras = (
    <>
      <span class="muted ellipsis">{model}</span>
      {aside}
    </>
  );
  return (
    <Section title={title} aside={extras}>
      <RowText text={text} spans={spans} />
    </Section>
  );
}
