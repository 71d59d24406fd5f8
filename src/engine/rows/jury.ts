import type { CommonSettings } from "../../core/judging/settings";
import { juryOutcome } from "../../core/jury/verdict";
import { rowKey, weightsFor } from "../../core/jury/weights";
import type { RowRecord } from "../../core/runs/run";

type Asked = Pick<RowRecord, "outcome" | "exchanges">;

/** Each member judges the row as it would alone, and then they vote. */
export async function askJury(
  { judge: { model: name }, jury = [], juryWeights }: CommonSettings,
  ask: (member: number) => Promise<Asked>,
): Promise<Asked> {
  const members = await Promise.all(
    jury.map(async ({ model }, member) => ({ judge: model, ...(await ask(member)) })),
  );
  const first = members[0]?.exchanges[0];
  const weights = weightsFor(juryWeights, jury.length, first && rowKey(first.request));
  const ballots = members.map((member, index) => ({ ...member, weight: weights[index] ?? 0 }));
  return {
    outcome: juryOutcome(ballots, name),
    exchanges: members.flatMap(({ judge, exchanges }) =>
      exchanges.map((exchange) => ({ ...exchange, member: judge })),
    ),
  };
}
