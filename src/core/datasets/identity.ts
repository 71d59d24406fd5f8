import { digest } from "../hash";
import { canonicalJson } from "../json";
import type { MappedFields } from "./fields";
import { holdsAnswer, type RowContent, ungrouped } from "./row";
import { withPartsNamed } from "./row-images";

/** Hands out ids that are unique within one reading of a dataset. */
export class RowIdentities {
  private readonly occurrences = new Map<string, number>();

  of({ id, content, bareInput, others, asked }: MappedFields): string {
    return this.unique(
      id ??
        digest(canonicalJson(asked ?? withPartsNamed(bareInput ?? content.input) ?? others), 12),
    );
  }

  ofBroken(text: string): string {
    return this.unique(`broken-${digest(text, 12)}`);
  }

  private unique(base: string): string {
    let count = (this.occurrences.get(base) ?? 0) + 1;
    if (count === 1) {
      this.occurrences.set(base, 1);
      return base;
    }
    // An author's own id may already look like a numbered one.
    while (this.occurrences.has(`${base}#${count}`)) count++;
    this.occurrences.set(base, count).set(`${base}#${count}`, 1);
    return `${base}#${count}`;
  }
}

/** Stored labels and baselines hold it without a question's choices, which `inputHashOf` covers. */
export function contentHash({ content, bareInput, bareReference, others }: MappedFields): string {
  const { label, tags, ...fields } = ungrouped({
    ...content,
    ...(bareInput && { input: bareInput }),
    ...(bareReference && { reference: bareReference }),
  });
  // The hash ignores the order of keys, but the last output is the default candidate.
  const judged = fields.outputs ? { ...fields, last: Object.keys(fields.outputs).at(-1) } : fields;
  // Without an input, the other fields stand in for it.
  return digest(canonicalJson(content.input === undefined ? [judged, others] : judged));
}

/** Covers what a row asks, and what its answers are held to. */
export function inputHashOf({ content, others, tools }: MappedFields): string {
  const { output, output_a, output_b, outputs, steps, stepsInInput, ...rest } = content;
  const { model, model_a, model_b, label, tags, ...asked } = rest;
  // A prompt can read any field. Beside a stored answer, the others are notes such as its latency.
  const readsOthers = !hasNotes(content);
  const variables = readsOthers && Object.keys(others).length > 0 ? others : undefined;
  // A target is offered the tools' whole schemas.
  const whole = readsOthers && tools !== undefined ? { ...asked, tools } : asked;
  return digest(canonicalJson(variables ? [whole, variables] : whole), 8);
}

/** Covers what `inputHashOf` takes for notes, as a target's prompt may read those all the same. */
export function variablesHashOf({ content, others, tools }: MappedFields): string | undefined {
  if (!hasNotes(content)) return undefined;
  const isBare = tools === undefined && Object.keys(others).length === 0;
  return isBare ? "" : digest(canonicalJson([others, tools]), 8);
}

export function labelHashOf({ content: { label, tags } }: MappedFields): string {
  return (label ?? tags) === undefined ? "" : digest(canonicalJson([label, tags]), 8);
}

function hasNotes(content: RowContent): boolean {
  return content.input !== undefined && holdsAnswer(content);
}
