import type { VNode } from "preact";
import { formatCount, plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { RowLink } from "./row-link";
import { Topic } from "./topic";
import { VerdictLine } from "./verdict-line";

/** What the last save of one of the judge's files did to its agreement with the labels. */
export function JudgeEdit(): VNode | null {
  const { run, act } = usePanel();
  const { result: edit } = useAnswer({ method: "judgeEdit" });
  if (!edit) return null;
  const { file, stale, details, moved, movedCount } = edit;
  const shownVariant = run.overview.header.subject?.variant;
  return (
    <Topic title={`Did your edit of ${file} help?`}>
      <VerdictLine {...edit} />
      <p class="muted">{stale ? `${stale} Save ${file} to test it again.` : details.join(" ")}</p>
      {movedCount > 0 && !stale && (
        <Disclosure title={`${plural(movedCount, "row")} moved`}>
          <ul class="tried-rows">
            {moved.map(({ id, line, preview, variant = shownVariant, text }) => (
              <li key={`${id} ${variant}`}>
                {variant === shownVariant ? (
                  <RowLink id={id} line={line} text={preview} />
                ) : (
                  <p class="ellipsis" dir="auto">
                    {preview}
                  </p>
                )}
                <p class="muted small">{text}</p>
              </li>
            ))}
            {movedCount > moved.length && (
              <li class="muted">And {formatCount(movedCount - moved.length)} more.</li>
            )}
          </ul>
        </Disclosure>
      )}
      <div class="actions">
        {run.outdated === "judge" && !run.busy && (
          <Button look="secondary" icon="play" onClick={() => act({ method: "run" })}>
            Judge every row with it
          </Button>
        )}
        <Button onClick={() => act({ method: "dismissJudgeEdit" })}>Dismiss</Button>
      </div>
    </Topic>
  );
}
