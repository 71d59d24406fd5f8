import type { Classify } from "../classify/keys";
import type { DecidedStatement, FindingsReader } from "../judging/findings";
import type { Hints, Mode } from "../judging/mode";
import type { Findings, Game, Verdict } from "../runs/verdict";
import { agent } from "./agent/mode";
import { conversation } from "./conversation/mode";
import { pairwise } from "./pairwise/mode";
import { pointwise } from "./pointwise/mode";
import { rag } from "./rag/mode";
import { ranking } from "./ranking/mode";
import { reference } from "./reference/mode";
import { rubric } from "./rubric/mode";

/** In the order in which users see them. Everything else in this file derives from it. */
const LIST = [pointwise, reference, pairwise, ranking, rubric, rag, agent, conversation];

type Listed = (typeof LIST)[number];
type SuiteOf = NonNullable<Listed["suite"]>;

/** The intersection of the members of a union. */
type AllOf<Union> = (Union extends unknown ? (one: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

export type ModeName = Listed["name"];
export type ListedMode = Mode<ModeName>;

/** The settings that the modes' own suite keys make. A run has only those of its mode. */
export type ModeSettings = AllOf<ReturnType<SuiteOf["settings"]>>;

export type VerdictKindOf<Name extends ModeName> = Extract<Listed, { name: Name }>["verdictKind"];

export type FindingsOf<Name extends ModeName> = Extract<
  Parameters<NonNullable<Listed["findings"]>["report"]>[0],
  { mode: Name }
>;

export type SuiteHints = Hints<ModeSettings> & { mode?: ModeName; classify?: Classify };

export const MODE_NAMES = LIST.map(({ name }) => name);

const BY_PRIORITY: ListedMode[] = LIST.toSorted(
  (one, other) => other.rows.priority - one.rows.priority,
);

/** In the order in which they are tried for a dataset that names none. */
export const MODES = Object.fromEntries(BY_PRIORITY.map((mode) => [mode.name, mode])) as Record<
  ModeName,
  ListedMode
>;

/** For rows that speak for no mode. */
export const DEFAULT_MODE: ListedMode = pointwise;

/** Sets any two answers against each other, as a tournament and an audit do. */
export const PAIR_MODE: ListedMode = pairwise;

/** Is offered for rows that hold several turns. */
export const CHAT_MODE: ListedMode = conversation;

/** The modes' own keys in a suite, those of the most general mode first. */
export const MODE_KEYS = Object.fromEntries(
  BY_PRIORITY.toReversed().flatMap(({ suite }) => Object.entries(suite?.keys ?? {})),
) as AllOf<SuiteOf["keys"]>;

/** The reader of the mode that made these findings. */
export function readerOf({ mode }: Findings): FindingsReader | undefined {
  return BY_PRIORITY.find(({ name }) => name === mode)?.findings;
}

export function gamesIn({ findings }: Verdict): Game[] | undefined {
  return findings && readerOf(findings)?.games?.(findings);
}

export function statementsIn({ findings }: Verdict): DecidedStatement[] | undefined {
  return findings && readerOf(findings)?.statements?.(findings);
}
