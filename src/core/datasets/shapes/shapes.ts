import { adk } from "./adk";
import { alpaca } from "./alpaca";
import { arena } from "./arena";
import { azure } from "./azure";
import { chat } from "./chat";
import { chosenRejected } from "./chosen-rejected";
import { deepEval } from "./deepeval";
import { mtBench } from "./mt-bench";
import { openAiEvals } from "./openai-evals";
import { promptfoo } from "./promptfoo";
import { ragas } from "./ragas";
import type { Shape } from "./shape";
import { shareGpt } from "./sharegpt";
import { truthfulQa } from "./truthfulqa";

/** A row may fit several. The first names it, and the first to claim a field has it. */
export const SHAPES: Shape[] = [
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
];
