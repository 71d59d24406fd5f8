import { adk } from "./adk";
import { alpaca } from "./alpaca";
import { arena } from "./arena";
import { azure } from "./azure";
import { chat, shareGpt } from "./chat";
import { chosenRejected } from "./chosen-rejected";
import { deepEval } from "./deepeval";
import { inputsAndOutputs, LOG_SHAPES } from "./logs/log-shapes";
import { mtBench } from "./mt-bench";
import { openAiEvals } from "./openai-evals";
import { promptfoo } from "./promptfoo";
import { ragas } from "./ragas";
import { matchedName } from "./reading/names";
import type { Shape } from "./shape";
import { truthfulQa } from "./truthfulqa";

/** A row may fit several. The first names it, and the first to claim a field has it. */
const SHAPES: Shape[] = [
  ...LOG_SHAPES,
  adk,
  promptfoo,
  chosenRejected,
  arena,
  mtBench,
  deepEval,
  azure,
  ragas,
  shareGpt,
  chat,
  alpaca,
  truthfulQa,
  openAiEvals,
  inputsAndOutputs,
];

const SIGNS = new Set(SHAPES.flatMap(({ signs }) => signs.map(matchedName)));

/** The shapes that a row with these names may have. A plain row has none to try. */
export function shapesFor(names: string[]): Shape[] {
  const shown = names.map(matchedName).filter((name) => SIGNS.has(name));
  if (shown.length === 0) return [];
  return SHAPES.filter(({ signs }) => signs.some((sign) => shown.includes(matchedName(sign))));
}
