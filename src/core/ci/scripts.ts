// The pipeline's commands, for any POSIX shell.

import { UserError } from "../errors";
import {
  type InstallSource,
  type Pipeline,
  type PipelineSuite,
  REPORTS,
  SHARDS,
  STORE,
} from "./pipeline";

/** Empty outside pull requests, and then the flag is left out. */
const SAMPLE_FLAG = '${SAMPLE:+--sample "$SAMPLE"}';

/** Refuses what a shell, YAML, Groovy or a CI system's expressions would each read their own way. */
export function requirePlain(text: string): string {
  const [odd] = /['"`\\$\p{Cc}\p{Zl}\p{Zp}]/u.exec(text) ?? [];
  if (odd === undefined) return text;
  throw new UserError(
    `${JSON.stringify(text)} cannot go in a pipeline, as it holds ${JSON.stringify(odd)}. Rename it.`,
  );
}

function word(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${requirePlain(text)}'`;
}

/** Puts `judgelens` in `${folder}/bin`. `folder` may name a variable. */
export function installScript(source: InstallSource, folder: string): string[] {
  const fetch =
    "packed" in source
      ? [`tar -xzf ${word(source.packed)} -C "${folder}" --strip-components=1`]
      : [
          `git init --quiet "${folder}"`,
          `git -C "${folder}" fetch --quiet --depth 1 ${word(source.git)} ${word(source.ref ?? "HEAD")}`,
          `git -C "${folder}" checkout --quiet FETCH_HEAD`,
          `(cd "${folder}" && npm ci --include=dev --ignore-scripts && npm run build)`,
        ];
  return [
    `mkdir -p "${folder}/bin"`,
    ...fetch,
    `chmod +x "${folder}/dist/cli.cjs"`,
    `ln -sf ../dist/cli.cjs "${folder}/bin/judgelens"`,
  ];
}

export function gateScript({ suites, flags }: Pipeline, reportFlags: string[] = []): string[] {
  return forEach(suites, (suite) => [
    `gate ${word(suite.file)}`,
    ...flags.map(word),
    SAMPLE_FLAG,
    ...decidingFlags(suite),
    ...reportFlags,
  ]);
}

/** `SHARD` holds the shard's number. */
export function shardScript({ suites, flags, shards }: Pipeline): string[] {
  return forEach(suites, ({ file }) => [
    `gate ${word(file)}`,
    ...flags.map(word),
    SAMPLE_FLAG,
    `--shard "$SHARD/${shards}"`,
  ]);
}

export function mergeScript({ suites }: Pipeline, reportFlags: string[] = []): string[] {
  return forEach(suites, (suite) => [
    `merge ${word(suite.file)} ${SHARDS} --gate`,
    ...decidingFlags(suite),
    ...reportFlags,
  ]);
}

/** The pipeline's text, with `--require-baseline` on the line that decides this suite's gate. */
export function requiringBaseline(text: string, files: string[]): string {
  const starts = files.flatMap((file) => [
    `judgelens gate ${word(file)} `,
    `judgelens merge ${word(file)} `,
  ]);
  const lacksIt = (line: string): boolean =>
    starts.some((start) => line.trimStart().startsWith(start)) &&
    !line.includes("--require-baseline");
  // A shard's line writes no report, and decides nothing.
  return text
    .split("\n")
    .map((line) =>
      lacksIt(line) ? line.replace(" --report ", " --require-baseline --report ") : line,
    )
    .join("\n");
}

function decidingFlags({ name, hasBaseline }: PipelineSuite): string[] {
  return [
    ...(hasBaseline ? ["--require-baseline"] : []),
    `--report ${word(`${REPORTS}/${name}.md`)}`,
    `--report ${word(`${REPORTS}/${name}.html`)}`,
    `--junit ${word(`${REPORTS}/${name}.xml`)}`,
  ];
}

/** A suite that fails does not keep the later ones from their turn. */
function forEach(suites: PipelineSuite[], wordsOf: (suite: PipelineSuite) => string[]): string[] {
  const lines = suites.map((suite) => `judgelens ${wordsOf(suite).join(" ")} --store ${STORE}`);
  if (lines.length === 1) return lines;
  return ["status=0", ...lines.map((line) => `${line} || status=$?`), 'test "$status" -eq 0'];
}
