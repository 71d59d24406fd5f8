// What each mode found in a row, as lines for the terminal.

import type { AgentFindings } from "../core/findings/agent";
import type { Findings } from "../core/findings/findings";
import type { RagFindings } from "../core/findings/rag";
import type { RankingFindings } from "../core/findings/ranking";
import type { RubricFindings } from "../core/findings/rubric";
import { plain, styled } from "./terminal";

export function marked(pass: boolean, text: string): string {
  return `${pass ? styled("green", "✓") : styled("red", "✗")} ${text}`;
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [styled("bold", title), ...lines];
}

export function findingSections(findings: Findings | undefined): string[][] {
  switch (findings?.mode) {
    case "reference":
      return [
        section("Missing information", findings.missing.map(bullet)),
        section("Unsupported claims", findings.unsupported.map(bullet)),
      ];
    case "rubric":
      return [statementLines(findings)];
    case "ranking":
      return [standingLines(findings)];
    case "rag":
      return ragSections(findings);
    case "agent":
      return [trajectoryLines(findings)];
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
    styled("dim", `  ${plain(reason)}`),
  ]);
}

function standingLines({ standings }: RankingFindings): string[] {
  const width = Math.max(...standings.map(({ name }) => name.length));
  return standings.map(({ rank, name, wins, ties, losses }) => {
    const record = `${wins} won · ${ties} tied · ${losses} lost`;
    return `${String(rank).padStart(2)}  ${plain(name).padEnd(width)}  ${record}`;
  });
}

function ragSections({ claims }: RagFindings): string[][] {
  const lines = claims.map(({ text, supported, contexts }) => {
    const cited = contexts.length === 0 ? "" : ` [context ${contexts.join(", ")}]`;
    return marked(supported, plain(text) + (supported ? cited : " (unsupported)"));
  });
  return [section("Claims", lines)];
}

function trajectoryLines({ trajectory }: AgentFindings): string[] {
  if (!trajectory) return [];
  return section("Expected calls", [marked(trajectory.matches, plain(trajectory.reason))]);
}
