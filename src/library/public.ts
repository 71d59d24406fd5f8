// The library's whole promise. It is shipped as it stands, as the package's declarations, so it
// imports nothing. Scores are normalised to 0..1.

/** Judges one item, in the mode that its fields suggest. Nothing is cached or stored. */
export declare function evaluate(item: Item, options?: Options): Promise<Evaluation>;

/**
 * Judges a dataset: the path of a dataset or a suite, or rows in memory. Nothing starts until the
 * events are read, and leaving the loop cancels the run.
 */
export declare function evaluateDataset(
  dataset: string | Iterable<Item> | AsyncIterable<Item>,
  options?: DatasetOptions,
): AsyncIterable<RunEvent>;

/** Compares two runs row by row. Each is from an `end` event, or a stored run's id or name. */
export declare function compare(
  base: Run | string,
  next: Run | string,
  options?: { store?: string },
): Promise<Comparison>;

/** A stored run, or its change `against` another, as one self-contained HTML page or as Markdown. */
export declare function report(
  run: Run | string,
  options?: { format?: "html" | "markdown"; against?: Run | string; store?: string },
): Promise<string>;

/** Judges a dataset file, and writes `NAME.baseline.json` beside it. */
export declare function setBaseline(file: string, options?: GateOptions): Promise<BaselineReport>;

/** Holds a dataset file against its baseline, floors and checks. A failed gate does not reject. */
export declare function gate(file: string, options?: GateOptions): Promise<GateReport>;

/** Tries several judges on a dataset file's labelled rows. One judge's failure does not reject. */
export declare function compareJudges(file: string, options?: JudgesOptions): Promise<JudgesReport>;

/** Proposes guidelines for the judge from a dataset's labels, and tests them on labels it never saw. */
export declare function align(file: string, options?: AlignOptions): Promise<Alignment>;

/** Drafts test cases and a suite for a prompt file. Nothing is written without `write`. */
export declare function generate(prompt: string, options: GenerateOptions): Promise<Generation>;

/** Searches for a better prompt, and tests it on rows it never saw. `file` may also be the prompt. */
export declare function improve(file: string, options?: ImproveOptions): Promise<Improvement>;

/** Groups a stored run's failed rows into named failure modes, which later runs are sorted into too. */
export declare function nameFailures(
  run: Run | string,
  options?: FailuresOptions,
): Promise<Failures>;

/** Makes the models `custom:NAME` and `custom:NAME:MODEL`. */
export declare function registerProvider(provider: Provider): void;

/** Makes the check `{ custom: NAME }`. */
export declare function registerCheck(check: Check): void;

/** Makes the metric `custom:NAME`. */
export declare function registerMetric(metric: Metric): void;

/** A mistake in an item, an option or a file. Its message names the place and the cure. */
export declare class JudgeLensError extends Error {}

// What is judged

export type Mode =
  "pointwise" | "reference" | "pairwise" | "ranking" | "rubric" | "rag" | "agent" | "conversation";

export interface Message {
  readonly role: string;
  readonly content: string;
}

/** The standard fields of a row. An answer that is not text is judged as JSON. */
export interface StandardItem {
  id?: string | number;
  input?: string | readonly Message[];
  output?: unknown;
  reference?: unknown;
  contexts?: readonly string[];
  output_a?: unknown;
  output_b?: unknown;
  outputs?: Readonly<Record<string, unknown>> | readonly unknown[];
  steps?: readonly object[];
  expected_steps?: readonly (string | object)[];
  tools?: readonly (string | object)[];
  rubric?: readonly Statement[];
  checks?: readonly CheckEntry[];
  model?: string;
  model_a?: string;
  model_b?: string;
  label?: string | number | boolean;
  tags?: readonly string[];
}

/** A row as any dataset could hold it, under the standard names or others. */
export type Item = StandardItem | Readonly<Record<string, unknown>>;

// Options

export interface ModelSpec {
  model: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  /** More headers for each request. A secret one names the environment variable that holds it. */
  headers?: Readonly<Record<string, string | { env: string }>>;
  params?: Readonly<Record<string, unknown>>;
}

export interface Scale {
  min: number;
  max: number;
}

export interface Criterion {
  name: string;
  description?: string;
  /** With `"binary"`, the judge says pass or fail, and the criterion scores 1 or 0. */
  scale?: Scale | "binary";
  /** Whether failing this binary criterion fails the row. If not, it counts by its weight. Default: true. */
  required?: boolean;
  weight?: number;
  levels?: Readonly<Record<string, string>>;
}

export type Statement =
  | string
  | {
      id?: string | number;
      text: string;
      /** Whether the judge may say that it does not apply. Default: only with `promptVersion: 2`. */
      allowNotApplicable?: boolean;
    };

/** As in a suite: `"json"`, `{ contains: "refund" }` or `{ custom: "polite" }`. */
export type CheckEntry = string | Readonly<Record<string, unknown>>;

/** `cost` is in US dollars. */
export interface Budget {
  calls?: number;
  tokens?: number;
  cost?: number;
}

/** But for `signal`, `keys` and `allowCode`, these are a suite's keys, and mean the same. */
export interface Options {
  /** Gives up the calls in flight, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** API keys, by the origin that each may be sent to, such as `https://api.openai.com`. */
  keys?: Readonly<Record<string, string | undefined>>;
  /** Lets the JavaScript and Python that a suite or these options name run. Default: false. */
  allowCode?: boolean;
  /** `PROVIDER:MODEL`, `custom:NAME`, `offline` or `none`. */
  judge?: string | ModelSpec;
  /** In place of `judge`, several models that vote. */
  jury?: readonly (string | ModelSpec)[];
  baseUrl?: string;
  fallback?: readonly (string | ModelSpec)[];
  embeddings?: string | ModelSpec;
  mode?: Mode;
  /** The sheet that holds the rows, where a workbook has several. */
  sheet?: string;
  fields?: { readonly [Field in keyof StandardItem]?: string };
  criteria?: readonly (string | Criterion)[];
  scale?: Scale | "binary";
  passMark?: number;
  task?: string;
  /** Text, or `file://PATH` from the current folder. So are `task` and `purpose`. */
  instructions?: string;
  /** What the assistant under test is for. */
  purpose?: string;
  /** 2 gives the judge the revised built-in prompts. Default: 1, or 2 with `judgePrompt`. */
  promptVersion?: 1 | 2;
  /** The path of a file that takes the place of the built-in task and advice. */
  judgePrompt?: string;
  /** The path of a file of what the judge has been taught. */
  guidelines?: string;
  /** Answers with your own verdicts. An item is not shown one that has its own input. */
  examples?: readonly {
    input: string;
    contexts?: readonly string[];
    reference?: string;
    output?: string;
    output_a?: string;
    output_b?: string;
    verdict: "pass" | "fail" | "a" | "b" | "tie" | number;
    reason?: string;
  }[];
  /** Of the judge's reasons, such as `German`. */
  language?: string;
  samples?: number;
  bothOrders?: boolean;
  tieMargin?: number;
  rubric?: readonly Statement[];
  stopWhenSettled?: boolean;
  ranking?: { method?: "round-robin" | "pointwise"; candidate?: string };
  agent?: {
    maxSteps?: number;
    match?: "exact" | "in-order" | "any-order";
    matchArguments?: boolean;
    checks?: Readonly<Record<string, "fail" | "warn" | "off">>;
  };
  checks?: readonly CheckEntry[];
  judgeFailedRows?: boolean;
  /** Scores each output against the right class in `column`, with no judge. */
  classify?: { column: string; path?: string };
  metrics?: readonly string[];
  maxTokens?: number;
  concurrency?: number;
  retries?: number;
  timeoutSeconds?: number;
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  /** US dollars for a million tokens, by model. */
  prices?: Readonly<Record<string, { input: number; output: number }>>;
  /** For one call of the library. */
  budget?: Budget;
}

/** They win over the dataset's suite, as the command's flags do. */
export interface DatasetOptions extends Options {
  /**
   * Where runs and replies are kept, or `false` for nowhere.
   * Default: for a file, the command's store; for rows in memory, `false`.
   */
  store?: string | false;
  /** `false` neither reads nor writes the store's replies. */
  cache?: boolean;
  experiment?: string;
  prompt?: string | readonly string[];
  target?: string | ModelSpec | readonly (string | ModelSpec)[];
  showPrompt?: boolean;
  /** Offered to a model as the target. */
  tools?: readonly object[];
  /** What they return: by name, or as a list of `{ tool, arguments, result }`. */
  toolResults?: Readonly<Record<string, unknown>> | readonly object[];
  /** The most replies that the target may take for one row. */
  maxSteps?: number;
  /** In conversation, plays the user of a row's `scenario`. Default: the judge. */
  simulator?: string | ModelSpec;
  /** The most turns that the user takes in such a row. */
  maxTurns?: number;
  keepThinking?: boolean;
  /** How many outputs the target makes for each row. */
  repeats?: number;
  dailyBudget?: Budget;
}

export interface GateOptions extends DatasetOptions {
  store?: string;
  gate?: {
    floors?: Readonly<Record<string, number>>;
    tolerance?: number | string;
    rule?: "paired" | "threshold";
    inconclusive?: "pass" | "fail";
    pairedChecks?: boolean | readonly string[];
    allowMissing?: number | string;
    metrics?: readonly string[];
    judgeRows?: number;
  };
}

export interface ImproveOptions extends DatasetOptions {
  store?: string;
  /** Writes the edits. Default: the judge. */
  writer?: string | ModelSpec;
  /** Write the edit to the prompt's file, if it is shown to be better. */
  write?: boolean;
  /** Decides which rows are the test rows. Default: 0. */
  seed?: number;
}

export interface AlignOptions extends DatasetOptions {
  store?: string;
  /** Writes the guidelines. Default: the judge. */
  writer?: string | ModelSpec;
  /** Accept the proposal, unless it makes the judge worse. */
  write?: boolean;
  /** Decides which labels test the proposal. Default: 0. */
  seed?: number;
}

export interface GenerateOptions extends DatasetOptions {
  /** The dataset to write, or to add to. */
  out: string;
  /** Writes the rows. Default: the judge. */
  writer?: string | ModelSpec;
  /** Default: 60, or 10 with `like` or `failure`. */
  rows?: number;
  /** Add to a dataset that exists. `like` and `failure` imply it. */
  add?: boolean;
  /** The id of a row that the new ones are to be like. */
  like?: string;
  /** A way of failing that the new rows are to tempt the model into. */
  failure?: string;
  /** Another seed gives other rows. Default: 0. */
  seed?: number;
  write?: boolean;
}

export interface FailuresOptions extends DatasetOptions {
  store?: string;
  /** Names the modes, and sorts the rows. Default: the judge. */
  writer?: string | ModelSpec;
  /** A run to compare with, which is sorted into the same modes. */
  base?: Run | string;
  /** Sort a further sample, where the first left rows unsorted. */
  more?: boolean;
  /** Replace the writer's modes with new ones from this run. */
  startOver?: boolean;
}

// Results

/** What `judgelens generate --json` prints. */
export interface Generation {
  format: 1;
  state: "complete" | "cancelled" | "stopped";
  error: Fault | null;
  writer: string;
  /** How many rows were asked for. */
  wanted: number;
  purpose: string;
  /** A rule without a `check` is a rubric statement. Empty where the dataset has a suite already. */
  rules: { id: string; text: string; always: boolean; check: Record<string, unknown> | null }[];
  kinds: string[];
  rows: { id: string; values: Record<string, unknown>; tags: string[] }[];
  dropped: { duplicates: number; unfit: number };
  /** Both are absolute paths. `suite` is null where the dataset keeps the one that it has. */
  dataset: string;
  suite: string | null;
  written: boolean;
  spending: Spending;
  notices: string[];
}

export type Winner = "a" | "b" | "tie";

/** 95%. */
export type Interval = [low: number, high: number];

export interface Fault {
  code: string;
  message: string;
}

interface RowDetails {
  id: string;
  /** From 1. For rows in memory, the position. */
  line: number;
  /** Null, as `output` is, for a row that could not be read or was never reached. */
  input: string | { role: string; content: string }[] | null;
  /** The answer under test: in pairwise B, in ranking the candidate, and in a chat the last reply. */
  output: string | null;
  /** Why the row has its verdict, or why it has none. */
  reason: string;
  winner: Winner | null;
  /** In pairwise, `a` and `b` are the scores of the two answers. */
  criteria: Record<string, { score: number; reason: string; a?: number; b?: number }>;
  feedback: string | null;
  samples: { requested: number; scores: number[]; spread: number | null } | null;
  judges: string[];
  /** The statements that do not apply to the row, by id, each with the reason. */
  inapplicable?: Record<string, string>;
  /** With a jury, what each member said, and whether they disagree. */
  votes?: {
    judge: string;
    /** Its share of this row's vote. */
    weight: number;
    /** These two are absent if it failed, or found nothing to judge. */
    verdict?: "pass" | "fail" | "a" | "b" | "tie";
    score?: number;
    reason: string;
    failed?: true;
  }[];
  split?: boolean;
  /** What the mode found beyond scores, as its page describes. */
  findings: { mode: Mode; [finding: string]: unknown } | null;
  /** With `classify`, in a scored row. `actual` is as the output wrote it, and may be empty. */
  classes?: { expected: string; actual: string };
  checkResults: { name: string; pass: boolean; reason?: string; score?: number; output?: string }[];
  /** What the target took for the output, in milliseconds and US dollars. Absent where not known. */
  targetLatencyMs?: number;
  targetCost?: number;
  metrics: Partial<Record<string, number>>;
  warnings: { code: string; message: string }[];
  notes: string[];
}

/** A row of `run --json`. A failed judgment is never a score: test `status` first. */
export type RowResult = RowDetails &
  (
    | { status: "scored"; score: number; pass: boolean; error: null }
    | { status: "error"; score: null; pass: null; error: Fault }
    | { status: "not-applicable" | "skipped"; score: null; pass: null; error: null }
  );

/** Null where a count or a price is unknown. */
export interface Spending {
  calls: number;
  cachedCalls: number;
  inputTokens: number | null;
  outputTokens: number | null;
  cost: number | null;
  /** The day of the built-in prices, as YYYY-MM-DD, where the cost rests on them. */
  priceDate?: string;
  /** The same for `targetCost`. */
  targetPriceDate?: string;
}

export type Evaluation = RowResult & { mode: Mode; judge: string; spending: Spending };

export interface Mean {
  score: number;
  interval: Interval | null;
  rows: number;
}

/** The mean of a time or a cost, with its 95% interval. */
export interface Amount {
  mean: number;
  interval: Interval | null;
  rows: number;
}

/** A null is a figure that the scored rows do not define. */
interface Classification {
  accuracy: number;
  accuracyInterval: Interval | null;
  macroF1: number;
  macroF1Interval: Interval | null;
  /** Every class of the dataset. `support` is the number of scored rows that expect it. */
  classes: Record<
    string,
    {
      precision: number | null;
      recall: number | null;
      f1: number | null;
      support: number;
      precisionInterval: Interval | null;
      recallInterval: Interval | null;
    }
  >;
  /** The rows whose output is no known class. */
  unknown: number;
  /** The cells that have rows, the largest first. A null `actual` is no known class. */
  confusion: { expected: string; actual: string | null; rows: number }[];
}

/** Means cover the scored rows alone, and are null where there are none. */
export interface Summary extends Spending {
  rows: number;
  scored: number;
  errors: number;
  notApplicable: number;
  skipped: number;
  score: number | null;
  interval: Interval | null;
  passRate: number | null;
  passInterval: Interval | null;
  criteria: Record<string, Mean>;
  metrics: Partial<Record<string, Mean>>;
  /** What the target took for one output, cached or not. Each is absent where it is not known. */
  targetLatencyMs?: Amount;
  /** In US dollars. */
  targetCost?: Amount;
  /** Rows with each warning. */
  warnings: Partial<Record<string, number>>;
  /** With `classify`, once a row is scored. */
  classification?: Classification;
  /** With a jury: the rows on which its members disagree, and each member's share of the vote. */
  jury?: { splits: number; members: { judge: string; weight: number }[] };
  wins?: Record<Winner, number>;
  leaderboard?: { name: string; rank: number; winRate: number; rating: number | null }[];
  positionAgreement: number | null;
  labelAccuracy: number | null;
}

export interface RunStart {
  runId: string;
  mode: Mode;
  judge: string;
  dataset: string;
  /** Tells apart the runs of a suite that has several prompts or targets. */
  variant: string | null;
}

export interface Run extends RunStart {
  /** `stopped`: a fault or a budget ended it, as `error` says. */
  state: "complete" | "stopped" | "cancelled";
  error: Fault | null;
  /** What the command would tell its user. */
  notices: string[];
  summary: Summary;
}

/** Rows come as they finish, each once. Later versions may add types: pass over those. */
export type RunEvent =
  | { type: "start"; run: RunStart; rows: number }
  | { type: "row"; runId: string; row: RowResult }
  | { type: "end"; run: Run };

export interface Change {
  before: number;
  after: number;
  delta: number;
  interval: Interval | null;
  rows: number;
}

type Move = Pick<Change, "before" | "after" | "delta">;

/** As `compare --json` prints it. */
interface FailureCount {
  /** The ids of the rows that are known to have the mode. */
  rows: string[];
  /** Whether no unsorted row could have it too. */
  exact: boolean;
  /** Of all its rows, sorted or not. Null where the count is exact, or the sample too small. */
  estimate: { rows: number; interval: Interval } | null;
}

interface FailureMode {
  id: string;
  name: string;
  definition: string;
}

/** As `failures --json` prints it. */
export interface Failures {
  format: 1;
  runId: string;
  state: "complete" | "cancelled" | "stopped";
  error: Fault | null;
  failed: number;
  /** Rows in error, which are in no mode. */
  errors: number;
  /** The largest first, and "other" last. `statement` says what a good answer does instead. */
  modes: (FailureMode & FailureCount & { statement?: string })[];
  /** The ids of the failed rows that are in no mode yet. */
  unsorted: string[];
  /** How many rows the estimates rest on. */
  sample: number;
  spending: { calls: number; cachedCalls: number; cost: number | null };
  notices: string[];
}

export interface Comparison {
  verdict: "better" | "worse" | "same" | "inconclusive";
  /** Set where better or worse holds for most rows that moved, and is not sure of the mean. */
  mostRows?: true;
  /** Why it is inconclusive, or not sure of the mean. */
  reason?: string;
  before: number | null;
  after: number | null;
  delta: number | null;
  interval: Interval | null;
  /** Rows with a score in both runs, and rows that should have had one. */
  paired: number;
  missing: number;
  baseRunId: string;
  newRunId: string;
  passRate: Change | null;
  /** With `classify`. Only the classes that moved are listed. */
  classification?: {
    accuracy: Change;
    macroF1: Move;
    classes: { name: string; recall: Change | null; precision: Move | null }[];
  };
  criteria: Record<string, Change>;
  metrics: Partial<Record<string, Change>>;
  /** The largest move first. */
  moved: { id: string; line: number; before: number; after: number; delta: number }[];
  /** Once the new run's failures have been named. It counts the rows that both runs scored. */
  failures?: {
    paired: number;
    modes: (FailureMode & { before: FailureCount; after: FailureCount })[];
    unsorted: { before: number; after: number };
  };
  warnings: { code: string; message: string }[];
}

/** As `baseline --json` prints it. */
export interface BaselineReport {
  runId: string;
  /** If not, `headline` says why, and any old file is as it was. */
  written: boolean;
  file: string;
  headline: string;
  notes: string[];
  rows: number;
}

export interface GateStage {
  name: string;
  status: "passed" | "failed" | "inconclusive" | "skipped";
  reasons: string[];
  notes: string[];
  /** The worst first. */
  rows: {
    id: string;
    line: number | null;
    message: string;
    /** The start of each, on one line, where the row has it. */
    input?: string;
    output?: string;
    reason?: string;
  }[];
}

/** As `gate --json` prints it. */
export interface GateReport {
  runId: string;
  passed: boolean;
  status: "passed" | "failed" | "inconclusive";
  /** Set if it is inconclusive, and no drop is worth a look. */
  noise?: true;
  headline: string;
  stages: GateStage[];
  notices: string[];
}

export interface JudgesOptions extends DatasetOptions {
  store?: string;
  /** Default: the suite's judge, or the members of its jury. */
  judges?: readonly (string | ModelSpec)[];
}

interface LabelScore {
  /** `agreed / scored`: of the labelled rows that got a verdict, those where it equals the label. */
  accuracy: number | null;
  interval: Interval | null;
  agreed: number;
  scored: number;
  coverage: number;
  /** In US dollars. Null where it is unknown. */
  costPer1000: number | null;
  /** Its accuracy less the best judge's, on the same rows. */
  gap: {
    verdict: "better" | "worse" | "inconclusive";
    delta: number | null;
    interval: Interval | null;
  } | null;
}

/** As `judges --json` prints it. */
export interface JudgesReport {
  /** `stopped`: a budget ended it, as `error` says, and nothing is recommended. */
  state: "complete" | "stopped" | "cancelled";
  error: Fault | null;
  labels: number;
  recommended: string | null;
  /** The judges that the recommended one is not shown to beat. */
  withinNoise: string[];
  /** The cheapest judge that is shown to be within `margin` of the recommended one. */
  cheaper: string | null;
  margin: number;
  /** The best first. */
  judges: (LabelScore & {
    judge: string;
    orderConsistency: number | null;
    latencyMs: number | null;
    error: Fault | null;
  })[];
  juries: (LabelScore & {
    kind: "majority" | "weighted";
    members: { judge: string; weight: number }[];
  })[];
  /** The lines of a suite that use the result. */
  suite: string | null;
  spending: Spending;
  notices: string[];
}

/** What `judgelens improve --json` prints. */
export interface Improvement {
  format: 1;
  /** These three are of the test rows alone. Where no edit was tested, it is inconclusive. */
  verdict: "better" | "worse" | "same" | "inconclusive";
  delta: number | null;
  interval: Interval | null;
  /** The whole new file, if the edit gained on the test rows. Only `better` proves that gain. */
  prompt: string | null;
  /** The rows' ids. */
  rows: { train: string[]; validation: string[]; test: string[] };
  /** Retries and repairs count, and replies from the cache do not. */
  calls: number;
  /** The prompt's absolute path. */
  path: string;
  written: boolean;
  state: "complete" | "cancelled" | "stopped";
  error: Fault | null;
  /** Why nothing was called, and how many more rows, or how much more budget, it takes. */
  shortfall: {
    reason: "too-few-rows" | "budget-too-small";
    needed: number;
    message: string;
  } | null;
  /** The writer's reasons for the edit that was tested. */
  reasons: string[];
  proof: {
    before: number | null;
    after: number | null;
    paired: number;
    missing: number;
    moved: { id: string; line: number; input: string; before: number; after: number }[];
    /** Of one output, in US dollars. Null where the target has no price. */
    cost: Change | null;
  } | null;
  /** The original is number 0. `score` is on the validation rows, and proves nothing. */
  candidates: {
    number: number;
    reason: string;
    fate: string;
    why?: string;
    score: number | null;
  }[];
  warnings: { code: string; message: string }[];
  spending: Spending;
  notices: string[];
}

export interface Alignment {
  format: 1;
  state: "complete" | "cancelled" | "stopped";
  error: Fault | null;
  judge: string;
  writer: string;
  labels: number;
  method: "held-out" | "cross-fitted";
  /** Why there was nothing to teach from, and how many more labels to give. */
  shortfall: { reason: "too-few-labels" | "no-disagreement"; needed: number } | null;
  proposal: {
    guidelines: { text: string; rows: { id: string; line: number }[] }[];
    examples: { row: { id: string; line: number } }[];
    /** Of `rows` labels that it never saw, the judge agreed with `before`, and then with `after`. */
    change: {
      verdict: "better" | "worse" | "inconclusive";
      rows: number;
      before: number;
      after: number;
      delta: number | null;
      interval: Interval | null;
    };
  } | null;
  /** What accepting the proposal writes. `before` is null for a new file. */
  files: { path: string; before: string | null; after: string }[];
  written: boolean;
  spending: Spending;
  notices: string[];
}

// A program's own parts

interface Versioned {
  /** A letter, then letters, digits, `-` or `_`. */
  name: string;
  /** Change it whenever the behaviour changes, or old replies and scores will pass for new ones. */
  version: string | number;
}

interface ProviderMessage extends Message {
  /** Each `url` is an address or a `data:` URL, and `at` is the image's offset in `content`. */
  readonly images?: readonly { url: string; at: number; detail?: string }[];
  /** What an assistant's message asks for. `arguments` is JSON text. */
  readonly toolCalls?: readonly { id: string; name: string; arguments: string }[];
  /** The call that a message with the role `tool` answers. */
  readonly toolCallId?: string;
  /** The `resend` of the reply that an assistant's message repeats. */
  readonly resend?: unknown;
}

export interface ProviderRequest {
  messages: readonly ProviderMessage[];
  /** The functions that a target may call. */
  tools?: readonly {
    name: string;
    description?: string;
    parameters?: Readonly<Record<string, unknown>>;
    strict?: boolean;
  }[];
  /** The JSON Schema that the reply must fit. Absent for a target, whose reply is any text. */
  schema?: Readonly<Record<string, unknown>>;
  /** The MODEL of `custom:NAME:MODEL`, or empty. */
  model: string;
  params: Readonly<Record<string, unknown>>;
  maxTokens: number | undefined;
  /** Fires on a timeout or a cancel. */
  signal: AbortSignal;
}

interface TextReply {
  text: string;
  usage?: { inputTokens: number; outputTokens: number };
}

/** Its `text` may be empty beside `toolCalls`. */
interface TargetReply extends TextReply {
  /** `arguments` is an object, or JSON text. A missing `id` is made up. */
  toolCalls?: readonly { id?: string; name: string; arguments?: unknown }[];
  /** The reasoning, which is shown and not judged. */
  thinking?: string;
  /** Any JSON. It comes back on the message that repeats this reply's calls. */
  resend?: unknown;
}

export type ProviderReply = string | TextReply | TargetReply;

export interface Provider extends Versioned {
  /** Whether a call may cost money. Default: true. */
  paid?: boolean;
  /** What `complete` passes on besides text. A row that needs anything else is an error. */
  accepts?: readonly ("images" | "tools")[];
  /** Makes one call. An error whose `status` is 429 or 5xx is retried; 401 or 403 stops the run. */
  complete(request: ProviderRequest): ProviderReply | PromiseLike<ProviderReply>;
}

export interface Answer {
  /** In pairwise, `output_b`. */
  output: string;
  /** Chat messages come as a transcript. */
  input: string;
  references: readonly string[];
  /** The row's standard fields. */
  item: Readonly<Omit<StandardItem, "checks">>;
  signal: AbortSignal;
}

export type CheckOutcome = boolean | { pass: boolean; reason?: string };

export interface Check extends Versioned {
  test(answer: Answer): CheckOutcome | PromiseLike<CheckOutcome>;
}

export interface Metric extends Versioned {
  /** From 0 to 1, where higher is better. */
  measure(answer: Answer): number | PromiseLike<number>;
}

// Keeps the helper types above out of the exports.
export {};
