import type { VNode } from "preact";
import { describeTally, describeVote, formatPercent, type Vote } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { AssessmentTitle } from "./verdict-sections";

function VoteTitle({ vote }: { vote: Vote }): VNode {
  const { judge, weight, verdict, score } = vote;
  const title = `${judge} · ${formatPercent(weight)} of the vote`;
  if (verdict === undefined || score === undefined)
    return <span class="ellipsis">{`${judge}: ${describeVote(vote)}`}</span>;
  const winner = verdict === "pass" || verdict === "fail" ? undefined : verdict;
  const pass = verdict !== "fail" && verdict !== "a";
  return <AssessmentTitle title={title} assessment={{ score, pass, winner, criteria: {} }} />;
}

export function Votes({ votes }: { votes: Vote[] }): VNode {
  const tally = describeTally({ votes: votes.map(({ verdict }) => verdict ?? null) });
  return (
    <Section title="Jury" aside={<span class="muted">{tally}</span>}>
      {votes.map((vote) => (
        <Disclosure key={vote.judge} title={<VoteTitle vote={vote} />}>
          <p dir="auto">{vote.reason}</p>
        </Disclosure>
      ))}
    </Section>
  );
}
