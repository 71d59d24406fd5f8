import { comparesAnswers, judgesSteps } from "../judging/mode";
import { chatsNotice } from "../modes/conversation/offer";
import { plural } from "../runs/wording";
import { quoteAll } from "../text";
import type { FieldName, FieldPaths } from "./mapping";
import type { Survey } from "./survey";
import { unknownFields } from "./unknown-columns";

/** What can only be seen in the whole dataset, and may mean that it was misread. */
export function surveyNotices(survey: Survey, hasTarget = false): string[] {
  const { rows, mapping, emptyOutputs, mode, suite } = survey;
  const hasOutputs = survey.hasOutputs && !hasTarget;
  const readable = rows.filter(({ unreadable }) => !unreadable).length;
  const notices: string[] = [];
  const isUnmapped = Object.keys(mapping.fields).length === 0 && mapping.shape === undefined;
  // A prompt or a program takes fields under any name.
  if (readable > 0 && isUnmapped && !hasTarget && unknownFields(survey).length === 0) {
    notices.push(
      "No field has a known name. Check that a table has a header, or map the fields in the suite.",
    );
  }
  if (survey.unseenImages.size > 0) {
    notices.push(
      `The judge does not see the images in ${quoteAll([...survey.unseenImages])}. ` +
        "If the question is about them, make them parts of the input's messages.",
    );
  }
  if (hasOutputs && emptyOutputs === readable) {
    notices.push(
      `The output is empty in all of ${plural(readable, "row")}, and is judged as such. ` +
        "If the answers are still to be made, fill them in first.",
    );
  }
  if (hasOutputs && survey.withThinking > 0) {
    notices.push(
      `The output starts with a model's thinking in ${plural(survey.withThinking, "row")}. ` +
        "It is checked and judged as part of the answer, so remove it if your users never see it.",
    );
  }
  if (survey.chats > 0 && !suite.mode && !comparesAnswers(mode))
    notices.push(chatsNotice(survey.chats));
  if (survey.expectingCalls > 0 && !suite.mode && !judgesSteps(mode)) {
    notices.push(
      `The calls that are expected in ${plural(survey.expectingCalls, "row")} are not checked, ` +
        `as most rows are for ${mode.name} mode. To check them, set mode: agent.`,
    );
  }
  if (suite.rubric && !suite.mode && !suite.unjudged && mode.criteria.kind !== "statements") {
    notices.push(
      `The suite's rubric is not used, as these rows are judged in ${mode.name} mode. ` +
        "To use it, set mode: rubric.",
    );
  }
  return [...notices, ...unjudgedStatements({ ...survey, hasOutputs })];
}

function unjudgedStatements({ mode, suite, withRubric, hasOutputs, mapping }: Survey): string[] {
  const takesStatements = (mode.rubricCriteria ?? mode.criteria).kind === "statements";
  if (withRubric === 0 || !hasOutputs || (takesStatements && !suite.unjudged)) return [];
  const which = `The statements in "${mapping.fields.rubric}", in ${plural(withRubric, "row")},`;
  const cure = suite.unjudged ? "They need a judge." : "To judge them, set mode: rubric.";
  return [`${which} are not judged. ${cure}`];
}

/** A path that only some rows lack leaves a gap. One that all of them lack is a slip. */
export function unmatchedPath(
  { rows, mapping }: Survey,
  { gold, compared, ...fields }: FieldPaths = {},
): string | undefined {
  if (rows.every(({ unreadable }) => unreadable)) return undefined;
  const entries = Object.entries(fields) as [FieldName, string][];
  const [field, path] = entries.find(([name]) => mapping.fields[name] === undefined) ?? [];
  const key = field === "reference" && gold !== undefined ? "classify.column" : `fields.${field}`;
  return field && `No row has "${path}", which the suite names as ${key}. Check its spelling.`;
}
