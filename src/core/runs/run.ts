import type { CheckResult } from "../checks/check";
import type { Label, TaughtMark } from "../datasets/labels";
import type { Mapping } from "../datasets/mapping";
import type { RowContent, RowPlace } from "../datasets/row";
import type { Subset } from "../datasets/subset";
import type { JsonObject } from "../json";
import type { JuryAgreement } from "../jury/wording";
import type { Metrics } from "../metrics/metrics";
import type { ModelRequest, ReplyExtras, Usage } from "../models/model";
import type { Spending } from "../spending/amounts";
import type { JudgingSettings } from "../suite/settings";
import type { Variant } from "../targets/variant";
import type { Outcome, RowError } from "./verdict";

export interface Provenance {
  /** Versions. */
  judgelens: string;
  node: string;
  /** The repository's HEAD. Files may have had changes on top of it. */
  commit?: string;
}

/** The process that writes a journal. */
export interface Writer {
  /** A hash of its machine's name. */
  host: string;
  pid: number;
}

export interface RunHeader {
  runId: string;
  /** For a re-judge, the run that it adds to. */
  parent?: string;
  /** As in a row, for the re-judge's one row. Only release 0.1.0 wrote it here. */
  replaces?: string;
  /** For a re-judge, the parent's rows that were no longer in the dataset. */
  removed?: string[];
  /** ISO 8601. */
  startedAt: string;
  /** The dataset's path from the folder that holds the store, or its name if it has no file. */
  dataset: string;
  /** The suite's path from the same folder. Absent without a suite, and in runs of 0.1.0. */
  suite?: string;
  /** Without it, the run belongs to the experiment named after its dataset. */
  experiment?: string;
  provenance?: Provenance;
  writer?: Writer;
  /** How many rows the run set out to judge. */
  rows: number;
  /** Whether those are only some of the dataset's rows. */
  selection: boolean;
  /** How they were chosen, unless by hand. */
  subset?: Subset;
  /** With `classify`, the classes of the whole dataset. */
  classes?: string[];
  /** The runs of the shards that it was merged from. */
  mergedFrom?: string[];
  /** For a shard or a merge, whether the user chose the judge. */
  judgeNamed?: boolean;
  /** For a shard, of the suite as it was then, before any flag. */
  suiteFingerprint?: string;
  mapping: Mapping;
  /** Of the whole dataset. */
  datasetFingerprint: string;
  /** Absent where the dataset holds the outputs. */
  subject?: Variant;
  /** Of what every row asks of the variant, which fields that the judge never sees can change. */
  requestsFingerprint?: string;
  /** The references of the files that the prompt put in, by their paths from the store's folder. */
  imageFiles?: Record<string, string>;
  /** The rows were taken in the random order of this seed, to stop as soon as a change was sure. */
  orderSeed?: number;
  /** Where the prompt came from, if not from its file. */
  promptFrom?: "git-head";
  settings: JudgingSettings;
  /** What it took to weigh the jury before the first row, and how it did on a labels file. */
  weighing?: {
    spending: Spending;
    /** The replies that it paid for, and that the rows then find in the cache. */
    bought: number;
    agreement?: JuryAgreement;
  };
  promptVersion: number;
  /** Equal for runs that judge alike. */
  fingerprint: string;
  /** What the user should know about how the dataset was read. */
  notices: string[];
}

export interface RunEnd {
  /**
   * `stopped`: a fault, such as a bad key, made further calls pointless.
   * `partial`: it left rows out on purpose, as a change was sure or a save had spent its calls.
   */
  state: "complete" | "partial" | "cancelled" | "stopped";
  error?: RowError;
  /** What the user should know about how the models behaved. */
  notices: string[];
  durationMs: number;
}

/** One reply of the judge, or the failure to get one. */
export interface Attempt extends ReplyExtras {
  /** The model that was asked. */
  judge: string;
  reply?: string;
  /** Absent when the server did not say. */
  usage?: Usage;
  /** In US dollars; absent when it is unknown. */
  cost?: number;
  /** From sending this request to its whole reply. Absent in what release 0.1.0 stored. */
  latencyMs?: number;
  /** In place of a latency, where an unknown part of this time was a wait behind other calls. */
  elapsedMs?: number;
  /** The day of the built-in price, where the cost rests on it. */
  priceDate?: string;
  /** Why the attempt was of no use. */
  problem?: string;
  /** For a repair request, the message that followed the invalid reply. */
  repairPrompt?: string;
  /** The reply was not strict JSON, and its syntax was fixed. */
  mended?: boolean;
}

/** How one sample of a request was answered. */
export interface Answer {
  sample: number;
  /** No call was made, as the reply was already available. */
  cached: boolean;
  attempts: Attempt[];
  /** The `latencyMs` of the valid reply, if it has one and this run made the call, and otherwise 0. */
  durationMs: number;
}

/** One request to the judge, with its answer for each sample. */
export interface Exchange {
  /** Tells a row's requests apart, as in "B shown first". */
  title: string;
  /** It went to the target, for the output, and not to the judge. */
  ofTarget?: boolean;
  /** It went to the simulated user, for a turn of the chat. */
  ofSimulator?: boolean;
  /** The member of the jury that it went to. */
  member?: string;
  /** With `repeats`, the output that it is about, from 0. */
  repeat?: number;
  request: ModelRequest;
  answers: Answer[];
}

export interface RowResult extends RowPlace {
  /** The row's position among the rows of the run, from 0. */
  index: number;
  outcome: Outcome;
  /** These two need no judge, so a row has them whatever its outcome. */
  checks?: CheckResult[];
  metrics?: Metrics;
  /** With `repeats`, each output. The row's own outcome sums them up. */
  repeats?: Repeat[];
  /** How many of the single judgments equal the row's label. */
  labelMatches?: { matched: number; total: number };
  /** The row's `label` field, as read in the light of the whole column. */
  datasetLabel?: Label;
  taught?: TaughtMark;
}

/** One of the outputs that `repeats` draws for a row. */
export interface Repeat extends Pick<RowResult, "outcome" | "checks" | "metrics"> {
  content: RowContent;
}

/** All that is kept of a judged row: enough to show it after the dataset has changed. */
export interface RowRecord extends RowResult {
  content: RowContent;
  /** The row's fields that have no standard meaning, for exports. Release 0.1.0 kept none. */
  columns?: JsonObject;
  /** In a re-judge, the id that the row had in the parent before an edit changed it. */
  replaces?: string;
  /** Rows share calls for embeddings, and each call counts with the first to finish after it. */
  embedding?: Spending;
  exchanges: Exchange[];
}

/** A record without its requests, which only a row's detail needs. */
export interface JudgedRow extends Omit<RowRecord, "exchanges"> {
  exchanges: Pick<Exchange, "answers" | "ofTarget" | "ofSimulator" | "repeat">[];
}

/** Whether the request went into making the output, and not into judging it. */
export function makesOutput(exchange: Pick<Exchange, "ofTarget" | "ofSimulator"> = {}): boolean {
  return exchange.ofTarget === true || exchange.ofSimulator === true;
}
