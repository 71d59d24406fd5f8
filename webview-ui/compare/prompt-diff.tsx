import { structuredPatch } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import {
  changedIncludes,
  describeTarget,
  type ShownComparison,
} from "../../src/protocol/comparison";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Section } from "../components/section";
import { TextBox } from "../components/text-box";
import { usePanel } from "../panel-context";

/** The work grows with the length times the number of edits. */
const OPTIONS = { context: 2, stripTrailingCr: true, maxEditLength: 500 };

function Line({ text }: { text: string }): VNode {
  if (text.startsWith("+")) return <ins>{text}</ins>;
  return text.startsWith("-") ? <del>{text}</del> : <span>{text}</span>;
}

function Hunks({ before, after }: { before: string; after: string }): VNode {
  const patch = useMemo(
    () => structuredPatch("", "", before, after, "", "", OPTIONS),
    [before, after],
  );
  if (!patch) return <Notice kind="info">Too much has changed to show here. Open the diff.</Notice>;
  if (patch.hunks.length === 0) return <p class="muted">Only the line endings differ.</p>;
  return (
    <TextBox>
      <pre class="line-diff">
        {patch.hunks.flatMap(({ newStart, lines }) => [
          <span key={newStart} class="muted">
            line {newStart}
          </span>,
          ...lines
            .filter((text) => !text.startsWith("\\"))
            .map((text, index) => <Line key={`${newStart}:${index}`} text={text} />),
        ])}
      </pre>
    </TextBox>
  );
}

/** What changed in the making of the outputs. */
export function PromptDiff({ base }: ShownComparison): VNode {
  const { run, act } = usePanel();
  const variants = [base.subject, run.overview.header.subject];
  const [before = "", after = ""] = variants.map((subject) => subject?.prompt?.text);
  const [oldTarget, target] = variants.map((subject) =>
    subject ? describeTarget(subject.target) : "the dataset's outputs",
  );
  const paths = new Set(variants.flatMap((subject) => subject?.prompt?.path ?? []));
  const { changed, notice } = changedIncludes(base.subject, run.overview.header.subject);
  const aside = (name: string, include?: string): VNode => (
    <>
      <span class="muted ellipsis">{name}</span>
      <Button
        title={`Open both versions of ${include ?? "the prompt"} in the diff editor`}
        onClick={() => act({ method: "openDiff", baseId: base.runId, include })}
      >
        Open diff
      </Button>
    </>
  );
  return (
    <>
      {oldTarget !== target && (
        <Section title="Target">
          <p>
            {oldTarget} → {target}
          </p>
        </Section>
      )}
      {before !== after && (
        <Section title="Prompt" aside={aside([...paths].join(" → "))}>
          <Hunks before={before} after={after} />
        </Section>
      )}
      {changed.map(({ name, ...texts }) => (
        <Section key={name} title="Included file" aside={aside(name, name)}>
          <Hunks {...texts} />
        </Section>
      ))}
      {notice !== undefined && <Notice kind="info">{notice}</Notice>}
    </>
  );
}
