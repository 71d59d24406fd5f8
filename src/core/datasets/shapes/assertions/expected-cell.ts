import type { JsonObject } from "../../../json";
import { isSupported } from "./assertion";

const OLDER_NAMES = new Map([
  ["grade", "llm-rubric"],
  ["fn", "javascript"],
  ["eval", "javascript"],
]);

/** These must be known too, or such a cell would pass for the text that the answer must equal. */
const OTHER_TYPES = new Set(
  `answer-relevance bleu classifier contains-html contains-sql contains-xml context-faithfulness
  context-recall context-relevance conversation-relevance cost finish-reason gleu guardrails is-html
  is-refusal is-sql is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call
  is-xml javascript latency levenshtein max-score meteor moderation numeric-match perplexity
  perplexity-score pi python rouge-l rouge-n rouge-s ruby search-rubric select-best similar
  skill-used tool-call-f1 trace-error-spans trace-span-count trace-span-duration trajectory
  webhook`.split(/\s+/),
);

const TYPED = /^(not-)?([a-z][a-z\d-]*)(?:\([\d.]+\))?(?::(.*))?$/s;

/** The assertion in an `__expected` cell: `TYPE: VALUE`, `TYPE(THRESHOLD): VALUE`, or a bare text. */
export function assertionInCell(cell: string): JsonObject {
  const [, not = "", written = "", value] = TYPED.exec(cell.trim()) ?? [];
  const type = OLDER_NAMES.get(written) ?? written;
  if (!isSupported(type) && !OTHER_TYPES.has(type)) return { type: "equals", value: cell };
  return { type: not + type, value: value?.trim() };
}
