import { hasMergeRequestPipelines } from "./gitlab-pipelines";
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
} from "./pipeline";
import { gateScript, installScript, mergeScript, shardScript } from "./scripts";

const TOOL = "$CI_PROJECT_DIR.tmp/judgelens";
const BESIDE = ".gitlab/judgelens.yml";

const REPORT_ARTIFACTS = `  artifacts:
    when: always
    paths: [${REPORTS}]
    reports:
      junit: ${REPORTS}/*.xml`;

/** Without this, a job that is added later would be left out of the pipeline that decides a merge. */
const WORKFLOW = `# Every job runs in a merge request's pipeline, and the branch gets no second one.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

`;

const ON_BRANCHES =
  "Your jobs run in branch pipelines, so the gate does too, on every push. If an included file " +
  "turns on merge request pipelines, move that workflow rule to .gitlab-ci.yml and set up CI again.";

/**
 * Once a merge request has a pipeline, that alone decides the merge. So the gate must not start one
 * that lacks the project's own jobs.
 */
function onBranches(own: string | undefined): boolean {
  return own !== undefined && !hasMergeRequestPipelines(own);
}

export const gitlab: CiWriter = {
  path: ".gitlab-ci.yml",
  beside: {
    path: BESIDE,
    todo: `Add "include: ${BESIDE}" to .gitlab-ci.yml. Its jobs are in the stage "test".`,
  },
  write: (pipeline, own) => `# ${HEADING}
${own === undefined ? WORKFLOW : ""}.judgelens:
  image: node:${NODE_VERSION}
  stage: test
${origins(pipeline)}  # Changes are judged on a seeded sample, and the main branch on every row.
  rules:
${rules(pipeline, own, "on_success")}
  cache:
    key: judgelens-$CI_COMMIT_REF_SLUG
    fallback_keys: [judgelens-$CI_DEFAULT_BRANCH]
    paths: [${CACHE}]
    when: always
  before_script:
    - |
${indent([...installScript(pipeline.install, TOOL), `export PATH="${TOOL}/bin:$PATH"`], 6)}

${pipeline.shards ? shardedJobs(pipeline, own) : gateJob(pipeline)}
`,
  keyTodo: ({ variable }) =>
    `Add ${variable} under Settings > CI/CD > Variables: masked, and not protected, or merge requests will lack it.`,
  todo: (_, own) => [
    ...(onBranches(own) ? [ON_BRANCHES] : []),
    'Turn on "Pipelines must succeed" under Settings > Merge requests.',
  ],
};

function origins(pipeline: Pipeline): string {
  const allowed = allowedOrigins(pipeline);
  return allowed && `  variables:\n    JUDGELENS_ALLOWED_ORIGINS: "${allowed}"\n`;
}

function rules(
  { branch, sample }: Pipeline,
  own: string | undefined,
  when: "on_success" | "always",
): string {
  const isChange = onBranches(own)
    ? `$CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != "${branch}"`
    : '$CI_PIPELINE_SOURCE == "merge_request_event"';
  return `    - if: ${isChange}
      when: ${when}
      variables:
        SAMPLE: "${sample}"
    - if: $CI_COMMIT_BRANCH == "${branch}"
      when: ${when}`;
}

function gateJob(pipeline: Pipeline): string {
  return `judgelens-gate:
  extends: .judgelens
  script:
    - |
${indent(gateScript(pipeline), 6)}
${REPORT_ARTIFACTS}`;
}

function shardedJobs(pipeline: Pipeline, own: string | undefined): string {
  return `judgelens-shard:
  extends: .judgelens
  parallel: ${pipeline.shards}
  cache:
    policy: pull
  script:
    - |
${indent(['SHARD="$CI_NODE_INDEX"', ...shardScript(pipeline)], 6)}
  after_script:
    - mkdir -p ${SHARDS} && cp -R ${STORE} "${SHARDS}/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [${SHARDS}]
    expire_in: 3 days

judgelens-gate:
  extends: .judgelens
  needs: [judgelens-shard]
  # It names a shard that failed, and keeps what the others paid for.
  rules:
${rules(pipeline, own, "always")}
  script:
    - |
${indent(mergeScript(pipeline), 6)}
${REPORT_ARTIFACTS}`;
}
