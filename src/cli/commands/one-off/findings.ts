// What each mode found in a row, as lines for the terminal.

import type { AgentFindings } from "../../../core/modes/agent/findings";
import type { Findings } from "../../../core/modes/findings";
import type { Claim, RagFindings, ReferenceStatement } from "../../../core/modes/rag/findings";
import { type RankingFindings, reasonIn } from "../../../core/modes/ranking/findings";
import type { RubricFindings } from "../../../core/modes/rubric/findings";
import { formatScore } from "../../../core/runs/wording";
import type { Scale } from "../../../core/scale";
import { plain, styled } from "../../output/terminal";

const MOST_GAMES_SHOWN = 10;

export function marked(pass: boolean, text: string): string {
  return `${pass ? styled("green", "✓") : styled("red", "✗")} ${text}`;
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [styled("bold", title), ...lines];
}

export function because(reason: string | undefined): string[] {
  return reason ? [styled("dim", `  ${plain(reason)}`)] : [];
}

export function findingSections(findings: Findings | undefined, scale: Scale): string[][] {
  switch (findings?.mode) {
    case "reference":
      return [
        section("Missing information", (findings.missing ?? []).map(bullet)),
        section("Unsupported claims", (findings.unsupported ?? []).map(bullet)),
      ];
    case "rubric":
      return [statementLines(findings)];
    case "ranking":
      return [standingLines(findings, scale), section("Games", gameLines(findings))];
    case "rag":
      return ragSections(findings);
    case "agent":
      return [trajectoryLines(findings), faultLines(findings)];
    case undefined:
      return [];
  }
}

function bullet(text: string): string {
  return `- ${plain(text)}`;
}

function statementLines({ statements }: RubricFindings): string[] {
  return statements.flatMap(({ text, met, votes: { yes, no }, reason }) => [
    marked(met, plain(text) + (yes + no > 1 ? ` (${yes} yes, ${no} no)` : "")),
    ...because(reason),
  ]);
}

function standingLines({ standings }: RankingFindings, scale: Scale): string[] {
  const width = Math.max(...standings.map(({ name }) => name.length));
  return standings.flatMap(({ rank, name, wins, ties, losses, graded }) => {
    const result = graded
      ? `${formatScore(graded.score, scale)} / ${scale.max}`
      : `${wins} won · ${ties} tied · ${losses} lost`;
    const line = `${rank}. ${plain(name).padEnd(width)}  ${result}`;
    return [line, ...because(graded && reasonIn(graded))];
  });
}

/** The games that the judge decided, with the letters by which its reasons call the outputs. */
function gameLines({ games }: RankingFindings): string[] {
  const judged = games.filter(({ decidedBy }) => decidedBy === "judge");
  const lines = judged.slice(0, MOST_GAMES_SHOWN).flatMap((game) => {
    const [a, b] = [`${game.a} (A)`, `${game.b} (B)`];
    const results = { a: `${a} beats ${b}`, b: `${b} beats ${a}`, tie: `${a} ties with ${b}` };
    return [plain(results[game.winner]), ...because(reasonIn(game))];
  });
  const left = judged.length - MOST_GAMES_SHOWN;
  return left > 0 ? [...lines, styled("dim", `and ${left} more; --json lists every one`)] : lines;
}

function ragSections(findings: RagFindings): string[][] {
  const { claims = [], contexts = [], statements = [] } = findings;
  const claimLines = claims.flatMap((claim) => evidenceLines(claim, claim.supported));
  const contextLines = contexts.flatMap(({ id, relevant, reason }) => [
    marked(relevant, `Context ${id} is ${relevant ? "" : "not "}relevant`),
    ...because(relevant ? undefined : reason),
  ]);
  const coverage = statements.flatMap((statement) => evidenceLines(statement, statement.covered));
  return [
    section("Claims that the contexts must support", claimLines),
    section("Contexts", contextLines),
    section("Statements of the reference that the contexts must cover", coverage),
  ];
}

/** What holds is shown with its sources, and what does not with the reason. */
function evidenceLines(
  { text, contexts, reason }: Claim | ReferenceStatement,
  holds: boolean,
): string[] {
  if (!holds) return [marked(false, plain(text)), ...because(reason)];
  return [marked(true, `${plain(text)} [context ${contexts.join(", ")}]`)];
}

function trajectoryLines({ trajectory }: AgentFindings): string[] {
  if (!trajectory) return [];
  return section("Expected calls", [marked(trajectory.matches, plain(trajectory.reason))]);
}

/** The faults that fail a trace are among its checks. */
function faultLines({ faults }: AgentFindings): string[] {
  return faults
    .filter(({ level }) => level === "warn")
    .map(({ step, message }) => (step ? `Step ${step}: ${message}` : message))
    .map((text) => styled("yellow", `⚠ ${plain(text)}`));
}
