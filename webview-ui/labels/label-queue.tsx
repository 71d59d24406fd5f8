import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount, plural, referencesOf } from "../../src/protocol/results";
import {
  gradesOn,
  labelChoices,
  type QueueName,
  type RowToLabel,
  titleOfLabel,
} from "../../src/protocol/trust";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Placeholder } from "../components/placeholder";
import { Inputs } from "../detail/inputs";
import { Steps } from "../detail/steps";
import { TextSection } from "../detail/text-section";
import { FaultNotice } from "../faults/fixes";
import { editor } from "../host";
import { usePanel } from "../panel-context";
import { Grades } from "./grades";
import { Guidance } from "./guidance";
import { Key, keyOf, labelForKey, plainKey } from "./label-keys";
import { TeachingGoal } from "./teaching-goal";
import { type Answer, useQueue } from "./use-queue";

const TITLES: Record<QueueName, string> = {
  random: "Label a random sample",
  unsure: "Label the judge's closest calls",
};

/** It counts labels alone: any figure of agreement would give the last verdict away. */
function describeGoal(queue: QueueName, { needed }: RowToLabel): string | undefined {
  if (needed === undefined) return undefined;
  if (queue === "unsure") {
    const lack = needed > 0 ? `, which needs ${plural(needed, "more random label")}` : "";
    return `these do not count for the corrected rate${lack}`;
  }
  return needed > 0
    ? `${formatCount(needed)} more needed for a corrected rate`
    : "enough for a corrected rate";
}

/** Takes the whole panel, as the summary and the list would give verdicts away. */
export function LabelQueue({ queue }: { queue: QueueName }): VNode {
  const { run, settings, mode, changeState } = usePanel();
  const { row, failure, given, ...actions } = useQueue(queue);
  const page = useRef<HTMLElement>(null);
  const note = useRef<HTMLInputElement>(null);
  const grade = useRef<HTMLInputElement>(null);
  const takesGrades = mode.verdictKind === "score" && !settings.scale.binary;
  const last = given.at(-1);

  useLayoutEffect(() => page.current?.focus(), []);
  useLayoutEffect(() => {
    editor.postMessage({ type: "queue", open: true });
    return () => editor.postMessage({ type: "queue", open: false });
  }, []);
  useLayoutEffect(() => {
    for (const field of [note.current, grade.current]) if (field) field.value = "";
    page.current?.scrollTo(0, 0);
    if (document.hasFocus()) page.current?.focus();
  }, [row?.id]);

  const give = (answer: Answer): void => actions.give(answer, note.current?.value ?? "");

  function leave(): void {
    changeState({ queue: undefined, tab: "judge" });
    requestAnimationFrame(() => document.getElementById("tab-judge")?.focus());
  }

  function onKeyDown(event: KeyboardEvent): void {
    const key = plainKey(event);
    const grades = takesGrades ? gradesOn(settings.scale) : [];
    const value = labelForKey(key, mode) ?? grades.find((one) => one.key === key)?.grade;
    const endsGrade = event.target === grade.current && event.key === "Escape";
    const endsNote = event.target === note.current && ["Enter", "Escape"].includes(event.key);
    if (endsNote || endsGrade) page.current?.focus();
    else if (value !== undefined) give(value);
    else if (key === "g" && grade.current) grade.current.focus();
    else if (key === "s") give("skip");
    else if (key === "u") actions.undo();
    else if (key === "n") note.current?.focus();
    else if (key === "escape") leave();
    else return;
    event.preventDefault();
  }

  const labelled = given.filter((answer) => answer !== "skip").length;
  const progress = [
    `${formatCount(labelled)} labelled`,
    row && `${plural(row.left, "row")} left`,
    row && describeGoal(queue, row),
  ];

  return (
    <div class="label-queue" role="region" aria-label="Labelling" onKeyDown={onKeyDown}>
      <header class="title-bar">
        <div class="title">
          <h1>{TITLES[queue]}</h1>
          <span class="muted">{run.name}</span>
        </div>
        <Button look="secondary" onClick={leave}>
          Done <Key>Esc</Key>
        </Button>
      </header>
      <FaultNotice />
      <TeachingGoal labelled={labelled} leave={leave} />
      <p class="list-count" role="status">
        {progress.filter(Boolean).join(" · ")}
      </p>
      <article ref={page} class="detail" aria-label="Row to label" tabIndex={0}>
        {failure !== undefined && <Notice kind="error">{failure}</Notice>}
        {row && <h2 class="muted">The judge's verdict is hidden, so that it cannot sway yours.</h2>}
        {row && <BlindRow key={row.id} {...row} />}
        {row && <Guidance />}
        {row === null && (
          <Placeholder icon="check-all">
            No row is left in this queue. Press Escape to see how the judge did.
          </Placeholder>
        )}
        {row === undefined && failure === undefined && (
          <Placeholder icon="loading">Drawing a row…</Placeholder>
        )}
      </article>
      <footer class="queue-controls">
        {row && (
          <>
            <h2>{mode.labelling.question}</h2>
            {labelChoices(mode).map((value) => (
              <Button key={value} look="secondary" onClick={() => give(value)}>
                {titleOfLabel(value)} <Key>{keyOf(value)}</Key>
              </Button>
            ))}
            <Button title="Skipping widens the corrected interval" onClick={() => give("skip")}>
              Skip <Key>s</Key>
            </Button>
          </>
        )}
        {last !== undefined && (
          <Button onClick={actions.undo}>
            Undo “{last === "skip" ? "Skip" : titleOfLabel(last)}” <Key>u</Key>
          </Button>
        )}
        {row && takesGrades && <Grades field={grade} give={give} />}
        {row && (
          <input ref={note} class="note" aria-label="Note" placeholder="Add a note first (N)" />
        )}
      </footer>
    </div>
  );
}

/** What the judge was shown, and nothing that it said. */
function BlindRow(row: RowToLabel): VNode {
  const { labelling, shows = [] } = usePanel().mode;
  const { Answers, Standard } = labelling;
  // The input and its steps are then one chat, which `Answers` shows.
  const isApart = !shows.includes("input");
  const { content } = row;
  return (
    <>
      <Inputs input={isApart ? content.input : undefined} contexts={content.contexts} />
      {isApart && <Steps noun="step" remark="as taken" steps={content.steps} />}
      <Steps noun="step" remark="as expected" steps={content.expected_steps} />
      <Answers {...row} />
      {referencesOf(content).map((text, index) => (
        <TextSection key={index} title="Reference" text={text} />
      ))}
      {Standard && <Standard {...row} />}
    </>
  );
}
