import type { VNode } from "preact";
import type { ReviewItem, ReviewPart } from "../../src/protocol/generating";
import { Section } from "../components/section";
import { usePrompt } from "./prompt-context";

interface ReviewListProps {
  part: ReviewPart;
  title: string;
  noun: string;
  items: ReviewItem[];
}

export function ReviewList({ part, title, noun, items }: ReviewListProps): VNode | null {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ol class="review-list">
        {items.map((item, at) => {
          const label = part === "purpose" ? noun : `${noun} ${at + 1}`;
          return <Item key={item.id} part={part} label={label} {...item} />;
        })}
      </ol>
    </Section>
  );
}

/** Its fields are not controlled, so that a snapshot never takes back what is being typed. */
function Item(props: ReviewItem & { part: ReviewPart; label: string }): VNode {
  const { part, label, id, kept, note, fields } = props;
  const { act } = usePrompt();
  return (
    <li class={kept ? undefined : "unticked"}>
      <input
        type="checkbox"
        aria-label={`Keep ${label}`}
        defaultChecked={kept}
        onChange={({ currentTarget }) =>
          void act({ method: "reviewTests", part, id, kept: currentTarget.checked })
        }
      />
      <div>
        {fields.map(({ name, text, problem }) => (
          <label key={name}>
            {fields.length > 1 && <span class="muted">{name}</span>}
            <textarea
              aria-label={`${name} of ${label}`}
              aria-invalid={problem !== undefined}
              dir="auto"
              spellcheck={false}
              defaultValue={text}
              onChange={({ currentTarget }) =>
                void act({
                  method: "reviewTests",
                  part,
                  id,
                  field: { name, text: currentTarget.value },
                })
              }
            />
            {problem !== undefined && <span role="alert">{problem}</span>}
          </label>
        ))}
        <span class="muted">{note}</span>
      </div>
    </li>
  );
}
