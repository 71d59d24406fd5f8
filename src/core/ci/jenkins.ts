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

const TOOL = "$WORKSPACE_TMP/judgelens";
const BESIDE = "Jenkinsfile.judgelens";
const AGENT = `agent { docker { image 'node:${NODE_VERSION}' } }`;

/** It needs a workspace, so it belongs to the stage that wrote the reports. */
const PUBLISH = block(
  "post",
  block(
    "always",
    `junit testResults: '${REPORTS}/*.xml', allowEmptyResults: true`,
    `archiveArtifacts artifacts: '${REPORTS}/*', allowEmptyArchive: true`,
  ),
);

export const jenkins: CiWriter = {
  path: "Jenkinsfile",
  beside: { path: BESIDE, todo: `Set the job's Script Path to ${BESIDE}.` },
  write: (pipeline) => `// ${HEADING}
// The cache stays in the workspace, as ${CACHE}, whether a build passes or fails.
pipeline {
  ${pipeline.shards ? "agent none" : AGENT}
  options { disableConcurrentBuilds() }
  environment {
${indent(environment(pipeline), 4)}
  }
  stages {
${indent(pipeline.shards ? shardedStages(pipeline, pipeline.shards) : gateStage(pipeline), 4)}
  }
}
`,
  keyTodo: ({ variable, required }) =>
    `Add a "Secret text" credential with the id ${variable}` +
    (required ? "." : ", and bind it with withCredentials."),
  todo: () => [
    "Make a Multibranch Pipeline job, with the Docker Pipeline and JUnit plugins. " +
      `Do not let it wipe ${CACHE} from its workspace.`,
  ],
};

function environment(pipeline: Pipeline): string[] {
  const origins = allowedOrigins(pipeline);
  return [
    "// Pull requests are judged on a seeded sample, and branches on every row.",
    `SAMPLE = "\${env.CHANGE_ID ? '${pipeline.sample}' : ''}"`,
    ...(origins ? [`JUDGELENS_ALLOWED_ORIGINS = '${origins}'`] : []),
  ];
}

function block(head: string, ...body: (string | string[])[]): string[] {
  return [`${head} {`, ...body.flat().map((line) => `  ${line}`), "}"];
}

function shell(script: string[]): string[] {
  return ["sh '''", ...script.map((line) => `  ${line}`), "'''"];
}

function withTool(script: string[]): string[] {
  return shell([`export PATH="${TOOL}/bin:$PATH"`, ...script]);
}

/** A workspace outlives its build, and an old shard or report must not stand in for a new one. */
function setUp({ install }: Pipeline): string[] {
  return shell([
    `rm -rf ${STORE}/runs ${SHARDS} ${REPORTS} "${TOOL}"`,
    'export npm_config_cache="$WORKSPACE_TMP/npm"',
    ...installScript(install, TOOL),
  ]);
}

/** Jenkins fails on a credential that does not exist, so only those that must are bound. */
function withKeys({ keys }: Pipeline, script: string[]): string[] {
  const bindings = variablesOf(keys.filter(({ required }) => required)).map(
    (name) => `string(credentialsId: '${name}', variable: '${name}')`,
  );
  const step = withTool(script);
  return bindings.length > 0 ? block(`withCredentials([${bindings.join(", ")}])`, step) : step;
}

function gateStage(pipeline: Pipeline): string[] {
  const steps = block("steps", setUp(pipeline), withKeys(pipeline, gateScript(pipeline)));
  return block("stage('Gate')", steps, PUBLISH);
}

/** Each stage has its own agent. One around them all would hold an executor that the shards wait for. */
function shardedStages(pipeline: Pipeline, shards: number): string[] {
  const numbers = Array.from({ length: shards }, (_, index) => index + 1);
  const lend = `stash name: 'cache', includes: '${CACHE}/**', allowEmpty: true`;
  const judge = block(
    "steps",
    setUp(pipeline),
    "unstash 'cache'",
    "// The gate names a shard that failed, and keeps what the others paid for.",
    block("catchError(stageResult: 'FAILURE')", withKeys(pipeline, shardScript(pipeline))),
    `dir('${STORE}') { stash name: "shard-\${SHARD}", includes: 'runs/**,cache/**', allowEmpty: true }`,
  );
  const values = numbers.map((number) => `'${number}'`).join(", ");
  const matrix = block(
    "matrix",
    AGENT,
    block("axes", block("axis", "name 'SHARD'", `values ${values}`)),
    block("stages", block("stage('Shard')", judge)),
  );
  const gather = numbers.map(
    (number) => `dir('${SHARDS}/${number}') { unstash 'shard-${number}' }`,
  );
  return [
    ...block("stage('Share the cache')", AGENT, block("steps", lend)),
    ...block("stage('Shards')", matrix),
    ...block(
      "stage('Gate')",
      AGENT,
      block("steps", setUp(pipeline), gather, withTool(mergeScript(pipeline))),
      PUBLISH,
    ),
  ];
}
