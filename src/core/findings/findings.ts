import type { AgentFindings } from "./agent";
import type { RagFindings } from "./rag";
import type { RankingFindings } from "./ranking";
import type { ReferenceFindings } from "./reference";
import type { RubricFindings } from "./rubric";

/** What a mode found in a row, beyond its scores. */
export type Findings =
  ReferenceFindings | RubricFindings | RankingFindings | RagFindings | AgentFindings;
