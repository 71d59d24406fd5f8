import type { AgentFindings } from "./agent/findings";
import type { RagFindings } from "./rag/findings";
import type { RankingFindings } from "./ranking/findings";
import type { ReferenceFindings } from "./reference/findings";
import type { RubricFindings } from "./rubric/findings";

/** What a mode found in a row, beyond its scores. */
export type Findings =
  ReferenceFindings | RubricFindings | RankingFindings | RagFindings | AgentFindings;
