import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";
import { TextSection, type TitledText } from "./text-section";
import { diffWords, type Span } from "./word-diff";

function mark(spans: Span[] | undefined, Tag: "del" | "ins"): ComponentChildren {
  return spans?.map(({ text, changed }, index) => (changed ? <Tag key={index}>{text}</Tag> : text));
}

/** Two texts, each readable in full, with the words marked that the other lacks. */
export function TextPair({ base, candidate }: { base: TitledText; candidate: TitledText }): VNode {
  const { state, changeState } = usePanel();
  const comparable = base.text !== undefined && candidate.text !== undefined;
  const comparing = comparable && state.showDiff;
  const diff = useMemo(
    () => (comparing ? diffWords(base.text ?? "", candidate.text ?? "") : undefined),
    [comparing, base.text, candidate.text],
  );
  const toggle = comparable && (
    <button
      type="button"
      class="toggle"
      title="Mark the words that only one of the two texts has"
      aria-pressed={state.showDiff}
      onClick={() => changeState({ showDiff: !state.showDiff })}
    >
      Word diff
    </button>
  );
  return (
    <>
      <div class="text-pair">
        <TextSection {...base} marked={mark(diff?.base, "del")} aside={toggle} />
        <TextSection {...candidate} marked={mark(diff?.candidate, "ins")} />
      </div>
      {comparing && !diff && (
        <Notice kind="info">These texts are too long to compare word by word.</Notice>
      )}
    </>
  );
}
