// The record of which labelled rows shaped a judge. It goes by content, and not by id or line.

import type { LabelReader } from "../../datasets/labels";
import { plainInput, type RowContent } from "../../datasets/row";
import { digest } from "../../hash";
import { canonicalJson } from "../../json";
import type { GuidelinesFile, TaughtRow } from "../../suite/guidelines-schema";
import { outputHash } from "../calibration/label-lines";

const HASH_LENGTH = 12;

/** Equal for rows that share an input. A chat goes by its opening, as each play of it differs. */
export function inputKey(content: RowContent): string {
  const { chat, input } = content;
  const opening = Array.isArray(input) ? input.find(({ role }) => role === "user") : undefined;
  const asked = chat ? { input: chat.scenario ?? (opening ? [opening] : input) } : content;
  return digest(plainInput(asked) || outputHash(content), HASH_LENGTH);
}

/** Covers all of a row that a verdict rests on. */
export function rowKey(content: RowContent): string {
  const { reference, contexts, rubric, checks, expected_steps, tools } = content;
  const held = { reference, contexts, rubric, checks, expected_steps, tools };
  return digest(canonicalJson([outputHash(content), held]), HASH_LENGTH);
}

/** Undefined for a judge that has been taught nothing. `fingerprint` is that of its settings now. */
export function taughtReader(
  file: GuidelinesFile | undefined,
  fingerprint: string,
): LabelReader["taught"] {
  if (!file?.taughtOn?.length || !(file.guidelines?.length || file.examples?.length)) return;
  const drawn = new Map<string, boolean>();
  const crossFitted = new Map<string, TaughtRow>();
  for (const { settings, rows } of file.taughtOn) {
    for (const taught of rows) {
      drawn.set(taught.input, drawn.get(taught.input) === true || taught.random === true);
      if (taught.row !== undefined && settings === fingerprint) crossFitted.set(taught.row, taught);
    }
  }
  return (content) => {
    // A run of an earlier version kept only the rendered prompt.
    const random =
      drawn.get(inputKey(content)) ?? drawn.get(inputKey({ ...content, ownInput: undefined }));
    if (random === undefined) return undefined;
    const taught = crossFitted.get(rowKey(content));
    return {
      random,
      ...(taught && { crossFitted: { verdict: taught.verdict, score: taught.score } }),
    };
  };
}
