import type { VNode } from "preact";
import { referencesOf, type RowRecord } from "../../src/protocol/results";
import { Section } from "../components/section";
import { TextSection } from "../detail/text-section";
import type { ModeView } from "../modes/mode-view";
import { pointwiseView } from "../modes/pointwise";
import { usePanel } from "../panel-context";
import { ClassBreakdown } from "./class-breakdown";
import { useClassFilter } from "./use-class-filter";

function UnknownOutputs(): VNode | null {
  const { run } = usePanel();
  const toggle = useClassFilter()({ actual: null });
  const unknown = run.model.classification?.unknown;
  if (unknown === undefined) return null;
  return (
    <p class="muted">
      {unknown}{" "}
      <button {...toggle} class="button link">
        Show
      </button>
    </p>
  );
}

function Findings({ record: { content, outcome } }: { record: RowRecord }): VNode | null {
  const said = outcome.status === "scored" ? outcome.verdict.feedback : undefined;
  const expected = referencesOf(content).join(", ");
  if (said === undefined)
    return expected === "" ? null : <TextSection title="Expected" text={expected} />;
  return (
    <Section title="Class">
      <p dir="auto">{said}</p>
    </Section>
  );
}

function Answers({ record }: { record: RowRecord }): VNode {
  return <TextSection title="Output" text={record.content.output} />;
}

/** Takes the place of the mode's view in a run with `classify`. */
export const classifierView: ModeView<"score"> = {
  ...pointwiseView,
  Distribution: ClassBreakdown,
  Overview: UnknownOutputs,
  Findings,
  Answers,
  describePass: () => "Rows that get the right class and pass every check",
  badge: ({ pass }) =>
    pass
      ? { icon: "check", tone: "good", text: "Pass" }
      : { icon: "close", tone: "bad", text: "Fail" },
  describeUnit: () => "",
};
