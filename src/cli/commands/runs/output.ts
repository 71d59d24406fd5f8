import { relative } from "node:path";
import type { FilesToBring, StoreSize } from "../../../app";
import type { ModelSpec } from "../../../core/models/model";
import { joined } from "../../../core/reports/document";
import type { RunEntry } from "../../../core/runs/history";
import type { RunHeader } from "../../../core/runs/run";
import {
  describeCost,
  formatBytes,
  formatCount,
  formatDuration,
  formatInterval,
  formatPercent,
  formatScore,
  plural,
} from "../../../core/runs/wording";
import type { Interval } from "../../../core/stats/interval";
import { isModel } from "../../../core/targets/variant";
import { targetModel } from "../../../core/view-models/target";
import { aligned } from "../../output/listing";
import { plain, styled } from "../../output/terminal";

type Fact = [label: string, value: string | undefined];

export function describeRuns(runs: RunEntry[], total: number): string[] {
  const [headings = "", ...lines] = aligned([
    ["Run", "Experiment", "Score", "Pass", "Scored", "Notes"],
    ...runs.map((run) =>
      [
        run.runId,
        joined([run.experiment, run.variant]),
        ...figuresOf(run),
        `${formatCount(run.scored)}/${formatCount(run.rows)}`,
        notesOf(run),
      ].map(plain),
    ),
  ]);
  const left = total - runs.length;
  const more = left > 0 ? [styled("dim", `and ${formatCount(left)} more; raise --limit`)] : [];
  return [styled("dim", headings), ...lines, ...more];
}

/** A run whose rows only pass or fail has no score, and its interval is that of the pass rate. */
function figuresOf(run: RunEntry): [score: string, pass: string] {
  if (run.scale.binary) return ["–", scoreOf(run, run)];
  return [scoreOf(run, run), run.passRate === null ? "–" : formatPercent(run.passRate)];
}

export function describeStore({ total, runs, cache }: StoreSize): string {
  const parts = `runs ${formatBytes(runs)}, cache ${formatBytes(cache)}`;
  return styled("dim", `The store holds ${formatBytes(total)}: ${parts}.`);
}

export function describeFiles({ edits, moves, blocked }: FilesToBring, done: boolean): string[] {
  const name = (path: string): string => plain(relative(".", path));
  const changes = [
    ...edits.map(({ path }) => `  ${done ? "corrected" : "correct"} the paths in ${name(path)}`),
    ...moves.map(({ from, to }) => `  ${done ? "renamed" : "rename"} ${name(from)} to ${name(to)}`),
  ];
  const heading = done ? "JudgeLens has also:" : "Run this again with --files to:";
  return [
    ...(changes.length > 0 ? [heading, ...changes] : []),
    ...blocked.map(({ from, to }) => `${name(from)} keeps its name, as ${name(to)} exists.`),
  ];
}

export function describeRun(run: RunEntry, header: RunHeader): string[] {
  const facts = [...results(run, header), ...origins(run, header)];
  return [
    styled("bold", plain(joined([run.runId, notesOf(run)]))),
    ...aligned(facts.flatMap(([label, value]) => (value ? [[plain(label), plain(value)]] : []))),
  ];
}

function results(run: RunEntry, { settings }: RunHeader): Fact[] {
  const { passRate, durationMs, latencyMs, cost, priceDate, calls } = run;
  const warnings = Object.entries(run.warnings);
  return [
    [run.scale.binary ? "Pass rate" : "Score", scoreOf(run, run)],
    ...Object.entries(run.criteria).map(([name, mean]): Fact => [
      `  ${name}`,
      scoreOf(mean, settings.criteria.find((one) => one.name === name) ?? run),
    ]),
    [
      "Rows",
      joined([
        `${formatCount(run.scored)} of ${formatCount(run.rows)} scored`,
        passRate !== null && !run.scale.binary && `${formatPercent(passRate)} pass`,
        run.errors > 0 && plural(run.errors, "error"),
      ]),
    ],
    ["Warnings", joined(warnings.map(([code, rows]) => `${code} on ${plural(rows, "row")}`))],
    [
      "Calls",
      joined([
        `${plural(calls, "call")}, ${formatCount(run.cachedCalls)} cached`,
        latencyMs !== null && `${formatDuration(latencyMs)} for an answer`,
        durationMs !== null && `${formatDuration(durationMs)} in all`,
        cost !== null && cost > 0 && describeCost(cost, priceDate),
      ]),
    ],
    ["Target took", targetModel(run)?.figures],
  ];
}

function origins(run: RunEntry, { settings, subject, provenance }: RunHeader): Fact[] {
  const target = subject && isModel(subject.target) ? modelOf(subject.target) : run.target;
  return [
    ["Started", run.startedAt],
    ["Experiment", joined([run.experiment, run.variant])],
    ["Dataset", joined([run.dataset, `fingerprint ${run.datasetFingerprint}`])],
    ["Prompt", run.promptPath],
    ["Target", target],
    ["Judge", joined([modelOf(settings.judge), run.mode])],
    ["Commit", run.commit],
    ["Versions", provenance && `JudgeLens ${provenance.judgelens}, Node ${provenance.node}`],
  ];
}

function modelOf({ model, params }: ModelSpec): string {
  return params ? `${model} ${JSON.stringify(params)}` : model;
}

function scoreOf(
  mean: { score: number | null; interval: Interval | null },
  { scale }: Pick<RunEntry, "scale">,
): string {
  const format = (score: number): string => formatScore(score, scale);
  if (mean.score === null) return "–";
  return format(mean.score) + (mean.interval ? ` (${formatInterval(mean.interval, format)})` : "");
}

function notesOf({ name, pinned, state, selection }: RunEntry): string {
  return joined([
    name !== undefined && `"${name}"`,
    pinned && "pinned",
    state !== "complete" && state,
    selection && "some rows",
  ]);
}
