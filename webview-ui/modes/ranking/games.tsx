import type { VNode } from "preact";
import { type Game, plural, type RankingFindings, shortName } from "../../../src/protocol/results";
import { Disclosure } from "../../components/disclosure";
import { Section } from "../../components/section";
import { Reasons } from "../../detail/reasons";
import { pairwiseView } from "../pairwise";

const DECIDED_BY: Partial<Record<Game["decidedBy"], string>> = {
  check: "The loser failed a check.",
  "same-text": "The two texts are the same, so the judge was not asked.",
};

function describeResult({ a, b, winner }: Game): string {
  const [won, lost] = winner === "b" ? [b, a] : [a, b];
  return `${shortName(won)} ${winner === "tie" ? "ties with" : "beats"} ${shortName(lost)}`;
}

function GameItem({ game, open }: { game: Game; open: boolean }): VNode {
  const { a, b, criteria, feedback, decidedBy, orderAgreement = 1 } = game;
  const title = (
    <>
      <span class="ellipsis">{describeResult(game)}</span>
      {orderAgreement < 1 && <span class="muted ellipsis">orders disagree</span>}
    </>
  );
  return (
    <Disclosure title={title} startOpen={open}>
      {decidedBy !== "judge" && <p>{DECIDED_BY[decidedBy]}</p>}
      {criteria && (
        <>
          <p class="muted">
            A is {a}, and B is {b}.
          </p>
          <Reasons assessment={{ criteria, feedback }} scoreOf={pairwiseView.scoreOf} />
        </>
      )}
    </Disclosure>
  );
}

/** The candidate's games first. Games that scores decide have no reasons of their own. */
export function Games({ findings }: { findings: RankingFindings }): VNode | null {
  const { candidate, games, standings } = findings;
  if (games.length === 0 || standings.some(({ graded }) => graded)) return null;
  const isOwn = ({ a, b }: Game): boolean => a === candidate || b === candidate;
  const own = games.filter(isOwn);
  const others = games.filter((game) => !isOwn(game));
  const isLost = (game: Game): boolean => game.winner !== "tie" && game[game.winner] !== candidate;
  // One game is unfolded, so that the outputs stay near.
  const telling = own.find(isLost) ?? own[0];
  const list = (listed: Game[]): VNode[] =>
    listed.map((game, index) => <GameItem key={index} game={game} open={game === telling} />);
  return (
    <Section title="Games">
      {list(own)}
      {others.length > 0 && (
        <Disclosure title={`${plural(others.length, "game")} without the candidate`}>
          {list(others)}
        </Disclosure>
      )}
    </Section>
  );
}
