import { describeTarget } from "../targets/variant";
import type { RunHeader } from "./run";

type Lined = Pick<RunHeader, "dataset" | "subject">;

/** Whether two runs belong to one line of history, however many variants their suite had. */
export function isSameLine(one: Lined, other: Lined): boolean {
  const targetOf = ({ subject }: Lined): string | undefined =>
    subject && describeTarget(subject.target);
  return (
    one.dataset === other.dataset &&
    one.subject?.prompt?.path === other.subject?.prompt?.path &&
    targetOf(one) === targetOf(other)
  );
}
