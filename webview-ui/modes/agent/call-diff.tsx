import type { VNode } from "preact";
import type { CallDiff, RowContent, TrajectoryFinding } from "../../../src/protocol/results";
import { Icon, type Tone } from "../../components/icon";
import { Section } from "../../components/section";
import { Cut } from "../../components/text-box";
import { CallText } from "./timeline";

const KINDS: Record<CallDiff["kind"], { icon: string; tone: Tone; title: string }> = {
  matched: { icon: "check", tone: "good", title: "Matched" },
  missing: { icon: "diff-removed", tone: "bad", title: "Missing" },
  extra: { icon: "diff-added", tone: "muted", title: "Extra" },
  "other-arguments": { icon: "diff-modified", tone: "bad", title: "Other arguments" },
  "out-of-order": { icon: "arrow-swap", tone: "bad", title: "Out of order" },
};

const MATCH_TITLES = { exact: "exact", "in-order": "in order", "any-order": "any order" };

function DiffLine({ line, content }: { line: CallDiff; content: RowContent }): VNode {
  const { icon, tone, title } = KINDS[line.kind];
  const made = line.step === undefined ? undefined : content.steps?.[line.step - 1];
  const wanted =
    line.expected === undefined ? undefined : content.expected_steps?.[line.expected - 1];
  return (
    <li class="call-diff-line">
      <Icon name={icon} tone={tone} />
      <div>
        <span class="speaker">
          {title}
          {line.step !== undefined && ` · step ${line.step}`}
        </span>
        {line.kind === "other-arguments" ? (
          <>
            <CallText step={{ tool: made?.tool }} />
            <div class="call-diff-arguments">
              <span class="muted">Expected</span>
              <Cut class="call">{wanted?.arguments}</Cut>
              <span class="muted">Given</span>
              <Cut class="call">{made?.arguments ?? "{}"}</Cut>
            </div>
          </>
        ) : (
          <CallText step={wanted ?? made ?? {}} />
        )}
      </div>
    </li>
  );
}

interface CallDiffProps {
  content: RowContent;
  trajectory: TrajectoryFinding;
}

export function CallDiffSection({ content, trajectory }: CallDiffProps): VNode {
  const { match, matchArguments, matches, reason, diff } = trajectory;
  const verdict = (
    <>
      <span class="badge">
        <Icon name={matches ? "check" : "close"} tone={matches ? "good" : "bad"} />
        {matches ? "Match" : "No match"}
      </span>
      <span class="muted ellipsis">
        {MATCH_TITLES[match]}, {matchArguments ? "with" : "without"} arguments
      </span>
    </>
  );
  return (
    <Section title="Expected calls" aside={verdict}>
      {diff.length === 0 && <p class="muted">{reason}</p>}
      <ul class="call-diff">
        {diff.map((line, index) => (
          <DiffLine key={index} line={line} content={content} />
        ))}
      </ul>
    </Section>
  );
}
