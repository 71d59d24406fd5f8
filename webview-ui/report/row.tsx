import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ListedAnswer, ListedRow, Result } from "../../src/protocol/report";
import { diffWords, type Span } from "../detail/word-diff";

/** A closed row shows two lines of each text, so it need not lay out more. */
const PREVIEW = 400;

function preview(text: string): string {
  return text.length > PREVIEW
    ? `${text.slice(0, PREVIEW).replace(/[\ud800-\udbff]$/, "")}…`
    : text;
}

function Badge({ text, tone }: Result): VNode {
  return <span class={`badge ${tone}`}>{text}</span>;
}

export function Row({ row }: { row: ListedRow }): VNode {
  const [open, setOpen] = useState(false);
  const { line, input, results, suite, answers } = row;
  const [only] = answers.length === 1 ? answers : [];
  const { reason = only?.reason } = row;
  return (
    <details class="row" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="results">
          {results?.map((result, index) => <Badge key={index} {...result} />) ??
            answers.map(({ name, result: { text, tone } }, index) => (
              <Badge key={index} tone={tone} text={name ? `${name} ${text}` : text} />
            ))}
        </span>
        <span class="texts">
          <span class="input" dir="auto">
            {preview(input)}
          </span>
          {answers
            .filter(({ text }) => text !== "")
            .map(({ name, title, text }, index) => (
              <span key={index} class="printed">
                {name ?? title}: {preview(text)}
              </span>
            ))}
          {reason && (
            <span class={row.reason === undefined ? "reason repeated" : "reason"} dir="auto">
              {preview(reason)}
            </span>
          )}
        </span>
        <span class="note place">{[suite, `line ${line}`].filter(Boolean).join(", ")}</span>
      </summary>
      {open && <Detail row={row} />}
    </details>
  );
}

function Detail({ row }: { row: ListedRow }): VNode {
  const { input, answers, tags, diff } = row;
  const [before, after] = answers;
  const changes = useMemo(
    () => diff && before && after && diffWords(before.text, after.text),
    [diff, before, after],
  );
  const marked = changes ? [marks(changes.base, "del"), marks(changes.candidate, "ins")] : [];
  return (
    <div class="detail">
      {(input.length > PREVIEW || input.includes("\n")) && (
        <dl>
          <Field name="Input" text={input} />
        </dl>
      )}
      <div class="answers">
        {answers.map((answer, index) => (
          <Answer key={index} answer={answer} marked={marked[index]} />
        ))}
      </div>
      {tags.length > 0 && <p class="note">Tags: {tags.join(", ")}</p>}
    </div>
  );
}

function marks(spans: Span[], Mark: "del" | "ins"): ComponentChildren {
  return spans.map(({ text, changed }, index) =>
    changed ? <Mark key={index}>{text}</Mark> : text,
  );
}

function Answer({ answer, marked }: { answer: ListedAnswer; marked: ComponentChildren }): VNode {
  const { name, result, title, reason, text, details } = answer;
  return (
    <div>
      {name !== undefined && (
        <h3>
          {name} <Badge {...result} />
        </h3>
      )}
      <dl>
        <Field name="Reason" text={reason} />
        <Field name={title} text={text} marked={marked} />
        {details.map((detail, index) => (
          <Field key={index} {...detail} />
        ))}
      </dl>
    </div>
  );
}

function Field(props: { name: string; text: string; marked?: ComponentChildren }): VNode | null {
  if (props.text === "") return null;
  return (
    <>
      <dt>{props.name}</dt>
      <dd dir="auto">{props.marked ?? props.text}</dd>
    </>
  );
}
