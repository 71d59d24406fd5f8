import {
  allowedOrigins,
  CACHE,
  type CiWriter,
  HEADING,
  indent,
  NODE_VERSION,
  type Pipeline,
  REPORTS,
  SHARDS,
  STORE,
  variablesOf,
} from "./pipeline";
import { gateScript, installScript, mergeScript, shardScript } from "./scripts";

const TOOL = "$RUNNER_TEMP/judgelens";
const REPORT_FLAGS = ["--github", "--comment"];
const TOKEN = `GITHUB_TOKEN: ${expression("github.token")}`;

/** A saved cache cannot change, so each attempt saves its own and restores the newest. */
const CACHE_KEY = `judgelens-${expression("github.run_id")}-${expression("github.run_attempt")}`;

export const github: CiWriter = {
  path: ".github/workflows/judgelens.yml",
  write: (pipeline) => `# ${HEADING}
name: JudgeLens

on:
  pull_request:
  push:
    branches: ["${pipeline.branch}"]

permissions:
  contents: read

env:
  # Pull requests are judged on a seeded sample, and pushes on every row.
  SAMPLE: ${expression(`github.event_name == 'pull_request' && '${pipeline.sample}' || ''`)}

jobs:
${pipeline.shards ? shardedJobs(pipeline, pipeline.shards) : gateJob(pipeline)}
`,
  keyTodo: ({ variable }) =>
    `Add the secret ${variable} under Settings > Secrets and variables > Actions.`,
  todo: ({ branch, keys }) => [
    `Make the check "gate" required in the rules for ${branch}.` +
      (keys.length > 0 ? " A fork's pull request gets no secret: push it to a branch here." : ""),
  ],
};

function expression(text: string): string {
  return `\${{ ${text} }}`;
}

function gateJob(pipeline: Pipeline): string {
  const script = gateScript(pipeline, REPORT_FLAGS);
  return `  gate:
${decidingJob(pipeline, runStep("Gate", [...secrets(pipeline), TOKEN], script))}`;
}

function shardedJobs(pipeline: Pipeline, shards: number): string {
  const numbers = Array.from({ length: shards }, (_, index) => index + 1);
  const shard = expression("matrix.shard");
  const merging = `      - uses: actions/download-artifact@v8
        with:
          pattern: judgelens-shard-*
          path: ${SHARDS}
${runStep("Merge and gate", [TOKEN], mergeScript(pipeline, REPORT_FLAGS))}`;

  return `  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [${numbers.join(", ")}]
    steps:
${setUpSteps(pipeline)}
${runStep("Judge a shard", [`SHARD: ${shard}`, ...secrets(pipeline)], shardScript(pipeline))}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: judgelens-shard-${shard}
          path: ${STORE}
          include-hidden-files: true
          overwrite: true
          retention-days: 3

  gate:
    needs: shard
    # A job that is skipped counts as passed.
    if: always()
${decidingJob(pipeline, merging)}`;
}

function decidingJob(pipeline: Pipeline, steps: string): string {
  return `    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # For the comment.
    steps:
${setUpSteps(pipeline)}
${steps}
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: ${CACHE}
          key: ${CACHE_KEY}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: ${REPORTS}
          path: ${REPORTS}
          overwrite: true`;
}

function setUpSteps({ install }: Pipeline): string {
  return `      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: ${NODE_VERSION}
          package-manager-cache: false
      - name: Install JudgeLens
        run: |
${indent([...installScript(install, TOOL), `echo "${TOOL}/bin" >> "$GITHUB_PATH"`], 10)}
      - uses: actions/cache/restore@v6
        with:
          path: ${CACHE}
          key: ${CACHE_KEY}
          restore-keys: judgelens-`;
}

function runStep(name: string, variables: string[], script: string[]): string {
  return `      - name: ${name}
        env:
${indent(variables, 10)}
        run: |
${indent(script, 10)}`;
}

function secrets(pipeline: Pipeline): string[] {
  const origins = allowedOrigins(pipeline);
  return [
    ...variablesOf(pipeline.keys).map((name) => `${name}: ${expression(`secrets.${name}`)}`),
    ...(origins ? [`JUDGELENS_ALLOWED_ORIGINS: "${origins}"`] : []),
  ];
}
