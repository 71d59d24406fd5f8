import { parseDocument } from "yaml";
import { isObject } from "../json";

/** A condition that holds in a merge request's pipeline. */
const IN_MERGE_REQUEST = /==\s*["']merge_request_event|\$CI_MERGE_REQUEST_\w+\b(?!\s*==\s*null)/;
const TEMPLATE = "Workflows/MergeRequest-Pipelines.gitlab-ci.yml";

/** Whether a project's own `.gitlab-ci.yml` asks for them. Files that it includes are not read. */
export function hasMergeRequestPipelines(text: string): boolean {
  let config: unknown;
  try {
    config = parseDocument(text, { merge: true }).toJS();
  } catch {
    return false;
  }
  if (!isObject(config)) return false;
  const { workflow, include, ...jobs } = config;
  if (isObject(workflow) && Array.isArray(workflow.rules)) return workflowAllows(workflow.rules);
  if (JSON.stringify(include ?? "").includes(TEMPLATE)) return true;
  return Object.values(jobs).some((job) => isObject(job) && jobAsks(job));
}

/** The first rule that names merge requests, or that has no condition, decides. */
function workflowAllows(rules: unknown[]): boolean {
  const deciding = rules
    .filter(isObject)
    .find(({ if: condition, when }) =>
      typeof condition === "string"
        ? IN_MERGE_REQUEST.test(condition) && (when !== "never" || !condition.includes("&&"))
        : true,
    );
  return deciding !== undefined && deciding.when !== "never";
}

function jobAsks({ rules, only }: Record<string, unknown>): boolean {
  if ([isObject(only) ? only.refs : only].flat().includes("merge_requests")) return true;
  return [rules]
    .flat(2)
    .filter(isObject)
    .some(
      ({ if: condition, when }) =>
        typeof condition === "string" && IN_MERGE_REQUEST.test(condition) && when !== "never",
    );
}
