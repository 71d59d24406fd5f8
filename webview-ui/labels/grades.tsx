import type { RefObject, VNode } from "preact";
import { describeGrades, gradesOn } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { usePanel } from "../panel-context";

interface GradesProps {
  /** Takes the grades that have no key. */
  field: RefObject<HTMLInputElement | null>;
  give: (grade: number) => void;
}

export function Grades({ field, give }: GradesProps): VNode {
  const { scale, passMark } = usePanel().settings;
  const grades = gradesOn(scale);

  function onKeyDown({ key }: KeyboardEvent): void {
    const input = field.current;
    if (key === "Enter" && input?.reportValidity()) give(input.valueAsNumber);
  }

  return (
    <div class="grades" role="group" aria-label="Grade">
      <span class="muted">{describeGrades(scale, passMark)}</span>
      {grades.map(({ grade, key }) => (
        <Button key={grade} look="secondary" title={`Press ${key}`} onClick={() => give(grade)}>
          {grade}
        </Button>
      ))}
      {grades.length === 0 && (
        <input
          ref={field}
          class="note"
          type="number"
          min={scale.min}
          max={scale.max}
          step="any"
          required
          aria-label="Grade"
          placeholder="G, a grade, Enter"
          onKeyDown={onKeyDown}
        />
      )}
    </div>
  );
}
