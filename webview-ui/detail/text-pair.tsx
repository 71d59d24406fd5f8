import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Notice } from "../components/notice";
import { useChoices } from "../prompt/prompt-context";
import type { MarkedSpan } from "../text/marks";
import { TextSection, type TitledText } from "./text-section";
import { diffWords, type Span } from "./word-diff";

function marked(spans: Span[], tag: "del" | "ins"): MarkedSpan[] {
  return spans.map(({ text, changed }) => ({ text, mark: changed ? { tag } : undefined }));
}

/** Two texts, each readable in full, with the words marked that the other lacks. */
export function TextPair({ base, candidate }: { base: TitledText; candidate: TitledText }): VNode {
  const { state, changeState } = useChoices();
  const comparable = base.text !== undefined && candidate.text !== undefined;
  const comparing = comparable && state.showDiff;
  const diff = useMemo(() => {
    const words = comparing ? diffWords(base.text ?? "", candidate.text ?? "") : undefined;
    return words && { base: marked(words.base, "del"), candidate: marked(words.candidate, "ins") };
  }, [comparing, base.text, candidate.text]);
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
        <TextSection {...base} spans={diff?.base} aside={toggle} />
        <TextSection {...candidate} spans={diff?.candidate} />
      </div>
      {comparing && !diff && (
        <Notice kind="info">These texts are too long to compare word by word.</Notice>
      )}
    </>
  );
}
