import type { VNode } from "preact";
import { plural } from "../../src/protocol/results";
import { Notice } from "../components/notice";
import { Section } from "../components/section";
import { TaskControls } from "../components/task-controls";
import { useAnswer } from "../use-answer";
import { Count } from "./count";

/** How often each failure mode is met in the base and in this run. */
export function FailureChanges({ baseId }: { baseId: string }): VNode | null {
  const { result, failure } = useAnswer({ method: "failureChanges", baseId });
  if (failure !== undefined) return <Notice kind="error">{failure}</Notice>;
  if (!result || (result.modes.length === 0 && result.unsorted === undefined)) return null;
  const { paired, modes, unsorted } = result;
  return (
    <Section
      title="Failure modes"
      aside={<span class="muted">in the {plural(paired, "row")} that both scored</span>}
    >
      <ul class="failure-changes">
        {modes.map(({ id, name, definition, before, after }) => (
          <li key={id}>
            <span dir="auto" title={definition}>
              {name}
            </span>
            :{" "}
            <Count
              count={before}
              title={`${name}, in the base run`}
              failure={{ id, baseId, side: "before" }}
            />{" "}
            → <Count count={after} title={name} failure={{ id, baseId, side: "after" }} />
          </li>
        ))}
      </ul>
      {unsorted !== undefined && (
        <>
          <Notice kind="info">{unsorted}</Notice>
          <TaskControls
            kind="failures"
            title="Sort them…"
            icon="group-by-ref-type"
            request={{ method: "sortFailures", baseId }}
          />
        </>
      )}
    </Section>
  );
}
