import { plainName } from "../../../text";
import { FIELD_NAMES, type FieldName } from "../../mapping";

function sides(...suffixes: string[]): string {
  const stems = ["output", "response", "answer", "completion"];
  return stems.flatMap((stem) => suffixes.map((suffix) => `${stem}_${suffix}`)).join(" ");
}

/** The other names that each field goes by. Two of them in one row are ambiguous. */
const ALIASES: Record<FieldName, string> = {
  id: "question_id eval_id case_id test_id test_case_id row_id example_id sample_id",
  input: `question prompt query user_input task_description instruction user_query user_question
    user_prompt user_message input_text`,
  output: `answer response completion actual_output prediction actual actual_answer actual_response
    model_output model_answer model_response generated_answer generated_text generation llm_output
    llm_response output_text`,
  reference: `references expected expected_output expected_answer expected_response ideal
    ideal_answer ideal_response ground_truth ground_truths ground_truth_answer gold gold_answer
    gold_answers golden_answer golden_answers correct_answer correct_answers reference_answer
    reference_answers reference_output best_answer target`,
  contexts: "context retrieved_contexts retrieved_context retrieval_context retrieval_contexts",
  output_a: sides("a", "1"),
  output_b: sides("b", "2"),
  outputs: "",
  model: "model_name model_id",
  model_a: "model_1",
  model_b: "model_2",
  steps: "tool_calls tools_called trajectory predicted_trajectory",
  expected_steps: `expected_tools expected_tool_use expected_tool_calls expected_trajectory
    reference_tool_calls reference_trajectory`,
  tools: "available_tools tool_definitions",
  rubric: "rubrics",
  checks: "",
  label: "human_label",
  tags: "tag",
};

/** Looser names, which count only where a row has none of the above. */
const LAST_RESORTS: Partial<Record<FieldName, string>> = {
  input: "problem",
  reference: "expected_outcome",
  contexts: "documents retrieved_documents passages",
  label: "winner preference",
  tags: "category categories",
};

interface Meaning {
  field: FieldName;
  /** The lowest rank wins. */
  rank: number;
}

/** The rank of a standard name in another spelling; spelled exactly, it ranks lower still. */
export const STANDARD_RANK = 1;
export const ALIAS_RANK = 2;

const MEANINGS = new Map<string, Meaning>();
for (const field of FIELD_NAMES) {
  [field, ALIASES[field], LAST_RESORTS[field] ?? ""].forEach((names, index) => {
    for (const name of names.match(/\S+/g) ?? []) {
      MEANINGS.set(plainName(name), { field, rank: STANDARD_RANK + index });
    }
  });
}

/** What the columns of a classifier's dataset are often called. The earlier name wins. */
const CLASSIFIER_NAMES = [
  ...["text", "sentence", "utterance"].map((name) => ({ name, field: "input" as const })),
  ...["predicted_label", "predicted_class", "predicted", "pred"].map((name) => ({
    name,
    field: "output" as const,
  })),
];

/** Any name that `meaningOf` knows comes before these. */
export function classifierMeaning(given: string): Meaning | undefined {
  const at = CLASSIFIER_NAMES.findIndex(({ name }) => matchedName(name) === matchedName(given));
  const known = CLASSIFIER_NAMES[at];
  return known && { field: known.field, rank: ALIAS_RANK + 2 + at };
}

const REMEMBERED_NAMES = 2000;
const plainNames = new Map<string, string>();

/** A name as it is matched. promptfoo's `__expected` and its kin keep their mark. */
export function matchedName(name: string): string {
  let plain = plainNames.get(name);
  if (plain === undefined) {
    plain = (name.startsWith("__") ? "__" : "") + plainName(name);
    // A service would otherwise fill up with its first clients' names, and stay slow.
    if (plainNames.size === REMEMBERED_NAMES) plainNames.clear();
    if (name.length < 100) plainNames.set(name, plain);
  }
  return plain;
}

export function meaningOf(name: string): Meaning | undefined {
  const meaning = MEANINGS.get(matchedName(name));
  return meaning?.field === name ? { field: meaning.field, rank: 0 } : meaning;
}
