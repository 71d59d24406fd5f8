// What was judged and how, and the commands that do it again.

import { shardName } from "../datasets/shard";
import { comparesAnswers } from "../judging/mode";
import { isRequired } from "../judging/settings";
import { describeJudge } from "../models/model";
import { MODES } from "../modes/modes";
import { targetNameOf } from "../runs/line";
import type { RunHeader } from "../runs/run";
import { formatCount, formatScore, plural } from "../runs/wording";
import { describePrompt, describeTarget, isModel, type Variant } from "../targets/variant";
import { shellWord } from "../text";
import { type Block, joined, NO_VALUE, paragraphs, section, table } from "./document";

type Fact = (header: RunHeader) => string | undefined;

const FACTS: Record<string, Fact> = {
  Run: ({ runId }) => runId,
  Started: ({ startedAt }) => `${startedAt.slice(0, 16).replace("T", " ")} UTC`,
  Dataset: ({ dataset, datasetFingerprint }) => `${dataset}, fingerprint ${datasetFingerprint}`,
  Rows: ({ rows, selection }) => plural(rows, selection ? "selected row" : "row"),
  Prompt: ({ subject, promptFrom }) =>
    joined(
      [subject?.prompt && describePrompt(subject.prompt), promptFrom && "as last committed"],
      ", ",
    ),
  Target: ({ subject, settings: { repeats } }) =>
    subject &&
    joined(
      [describeTarget(subject.target), repeats !== undefined && `${repeats} outputs a row`],
      ", ",
    ),
  Judge: ({ settings }) => describeJudge(settings.judge),
  Mode: ({ settings }) => `${settings.mode}, ${plural(settings.samples, "sample")} a row`,
  Criteria: ({ settings }) =>
    settings.criteria
      .map(({ name, scale }) => name + (scale.binary ? " (pass or fail)" : ""))
      .join(", "),
  Classes: ({ settings: { classify }, classes = [] }) =>
    classify && `${formatCount(classes.length)}, from ${classify.column}`,
  "Pass mark": ({ settings: { mode, passMark, scale, classify, criteria } }) =>
    classify || (scale.binary && criteria.every(isRequired)) || comparesAnswers(MODES[mode])
      ? undefined
      : formatScore(passMark, scale) + (scale.binary ? "" : ` on ${scale.min} to ${scale.max}`),
  "Settings fingerprint": ({ fingerprint }) => fingerprint,
  Commit: ({ provenance }) => provenance?.commit,
  Versions: ({ provenance }) =>
    provenance && `JudgeLens ${provenance.judgelens}, Node ${provenance.node}`,
};

/** With a column for each run, under its title. */
export function setUp(runs: Record<string, RunHeader>): Block[] {
  const rows = Object.entries(FACTS).flatMap(([name, fact]) => {
    const values = Object.values(runs).map((header) => fact(header) ?? "");
    return values.some(Boolean) ? [[name, ...values.map((value) => value || NO_VALUE)]] : [];
  });
  return section("Set-up", table(["Setting", ...Object.keys(runs)], rows));
}

/** It names no address: given as a flag, a suite's address would be trusted with the reader's key. */
export function commandFor(
  command: "run" | "gate",
  header: RunHeader,
  file = fileOf(header),
): string {
  const { settings, subject, subset } = header;
  const criteriaAreChosen = !MODES[settings.mode].criteria.from;
  const flags = {
    judge: settings.judge.model,
    mode: settings.mode,
    criteria: criteriaAreChosen ? settings.criteria.map(({ name }) => name).join(",") : undefined,
    samples: settings.samples > 1 ? settings.samples : undefined,
    prompt: subject?.prompt?.path,
    target: subject && targetFlag(subject),
    tag: subset?.tags?.join(","),
    sample: subset?.sample,
    seed: subset?.seed,
    limit: subset?.limit,
    shard: subset?.shard && shardName(subset.shard),
  };
  const words = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [`--${name}`, String(value)],
  );
  const path = file.startsWith("-") ? `./${file}` : file;
  return ["judgelens", command, path, ...words].map(shellWord).join(" ");
}

/** The dataset, unless its suite has a name under which it would not be found. */
function fileOf({ dataset, suite }: RunHeader): string {
  const isFound = suite?.replace(/\.judge\.ya?ml$/, "") === dataset.replace(/\.[^./]*$/, "");
  return suite === undefined || isFound ? dataset : suite;
}

/** What chooses this target among the suite's, so that it keeps its address and params. */
function targetFlag(subject: Variant): string | undefined {
  const { target, targetOfPrompt } = subject;
  if (targetOfPrompt) return undefined;
  return targetNameOf(subject) ?? (isModel(target) ? target.model : undefined);
}

export function reproduce(
  lines: string[],
  { settings, subject, selection, subset }: RunHeader,
): Block[] {
  const targetAddress = subject && isModel(subject.target) ? subject.target.baseUrl : undefined;
  const advice = [
    "Run this on the same files, in the folder that holds .judgelens.",
    "Other settings come from the suite.",
    settings.judge.baseUrl !== undefined &&
      "Add --base-url unless the suite has the judge's address.",
    targetAddress !== undefined &&
      "Add --target-base-url unless the suite has the target's address.",
    selection && !subset && "It takes every row, where this run took only some.",
  ];
  return section("Reproduce", [{ kind: "commands", lines }], paragraphs(joined(advice, " ")));
}
