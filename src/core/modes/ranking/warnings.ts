import { inputText, type RowContent } from "../../datasets/row";
import type { Game, Warning } from "../../runs/verdict";
import { plural } from "../../runs/wording";
import { injectionWarning } from "../../trust/bias/injection";
import { selfPreferenceWarning } from "../../trust/bias/self-preference";
import { verbosityWarning } from "../../trust/bias/verbosity";
import type { RankingFindings } from "./findings";

export function rankingWarnings(
  row: RowContent,
  findings: RankingFindings,
  judges: string[],
): Warning[] {
  const outputs = Object.entries(row.outputs ?? {});
  const texts = Object.fromEntries(outputs.map(([name, text]) => [`"${name}"`, text]));
  // Outputs are often named for the models that wrote them.
  const authors = Object.fromEntries(outputs.map(([name]) => [`"${name}"`, name]));
  return [
    positionWarning(findings.games),
    lengthWarning(row, findings),
    selfPreferenceWarning(judges, authors),
    injectionWarning({ ...texts, "the input": inputText(row) }),
  ].filter((warning) => warning !== undefined);
}

function positionWarning(games: Game[]): Warning | undefined {
  const agreements = games.flatMap(({ orderAgreement }) => orderAgreement ?? []);
  const swayed = agreements.filter((agreement) => agreement < 1).length;
  if (swayed === 0) return undefined;
  return {
    code: "position",
    message:
      `The verdict changed when the answers swapped places in ${swayed} of ` +
      `${plural(agreements.length, "game")}. Such a verdict counts as a tie.`,
  };
}

/** Sets a sole winner against the runner-up, unless a check decided between them. */
function lengthWarning(
  { outputs = {} }: RowContent,
  { standings: [first, second] }: RankingFindings,
): Warning | undefined {
  if (!first || !second || second.rank === 1 || second.failedChecks) return undefined;
  const warning = verbosityWarning(outputs[first.name] ?? "", outputs[second.name] ?? "");
  const pair = `"${first.name}" ranks above "${second.name}".`;
  return warning && { ...warning, message: `${pair} ${warning.message}` };
}
