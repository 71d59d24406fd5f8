import { structured } from "./reading/literal";
import { follow, isTextList } from "./reading/values";
import type { Claims, Shape } from "./shape";

export const FIRST_TURN_NOTICE =
  "An MT-Bench row is read at its first turn. For another, set the suite's `fields`, " +
  'such as input: "turns[1]" and reference: "reference[1]".';

/** A later question builds on an answer that the file lacks, so only the first can stand alone. */
export const mtBench: Shape = {
  name: "MT-Bench",
  signs: ["turns", "choices"],
  notice: FIRST_TURN_NOTICE,
  read(row) {
    const questions = row.find("turns");
    const choices = row.find("question_id") && row.find("choices");
    const claims: Claims = {};
    const turns = structured(questions?.value);
    if (questions && isTextList(turns) && turns.length > 0) {
      row.take(questions.path);
      claims.input = { path: `${questions.path}[0]`, value: turns[0] };
      const reference = row.free("reference");
      if (reference && isTextList(reference.value)) {
        row.take(reference.path);
        claims.reference = { path: `${reference.path}[0]`, value: reference.value[0] };
      }
    }
    const answer = choices && follow(choices.value, "[0].turns[0]");
    if (choices && answer) {
      row.take(choices.path);
      claims.output = { path: `${choices.path}[0].turns[0]`, value: answer.value };
    }
    return claims.input || claims.output ? claims : undefined;
  },
};
