// Which tools a model target is offered for a row.

import type { Row, Tool } from "../datasets/row";
import { readTools } from "../datasets/shapes/reading/content";
import {
  A_DEFINITION,
  type ListedTool,
  readToolList,
  readToolUse,
  type ToolUse,
} from "../datasets/shapes/reading/tool-definitions";
import { isObject } from "../json";
import type { ModelRequest, ModelSpec } from "../models/model";
import type { Place } from "../prompts/prompt-text";
import type { RenderFault, Template } from "../prompts/template";
import { badChoice } from "../prompts/tools";
import { excerpt } from "../text";
import { variablesOf } from "./variables";

type Listed = ListedTool & { place?: Place };

export interface ToolOffer {
  request: Pick<ModelRequest, "tools" | "providerTools" | "toolChoice" | "parallelCalls">;
  /** As the judge and the checks know them. Absent where none is offered. */
  tools?: Tool[];
  /** The row's `tools` are only words, such as a column of a table may hold. */
  passedOver?: boolean;
  /** None is offered, as the prompt writes the row's out as text. */
  writtenOut?: boolean;
}

export interface ToolSources {
  target: ModelSpec;
  template: Template | undefined;
  /** The suite's. */
  tools: unknown[] | undefined;
  /** Whether calls are judged. Undefined while the mode is still to be inferred. */
  judgesSteps: boolean | undefined;
}

/** What these providers' APIs cannot be asked for. */
const LACKING: Record<string, ("forced" | "none" | "single")[]> = {
  ollama: ["forced", "none", "single"],
  custom: ["forced", "none", "single"],
  bedrock: ["none", "single"],
  gemini: ["single"],
  vscode: ["none", "single"],
};

/** The prompt's tools, and the row's or else the suite's. A bare name is defined by any of them. */
export function toolOffers(sources: ToolSources): (row: Row) => ToolOffer | { fault: RenderFault } {
  const { target, template, judgesSteps } = sources;
  const [provider = ""] = target.model.split(":");
  const ofPrompt: Listed[] = template?.tools?.listed ?? [];
  const ofSuite = readToolList(sources.tools);
  const ofParams = readToolList(target.params?.tools);

  return (row) => {
    const writtenOut = writesOutTools(row, template);
    const ofRow = row.tools === undefined || writtenOut ? undefined : readToolList(row.tools);
    const wanted: Listed[] = [...ofPrompt, ...(ofRow ?? ofSuite)];
    const known = [...wanted, ...ofSuite, ...ofParams].filter(({ definition }) => definition);
    if (wanted.length + ofParams.length === 0) return { request: {}, writtenOut };
    const isOnlyWords =
      ofPrompt.length + ofParams.length + known.length === 0 &&
      wanted.every(({ obstacle }) => obstacle === undefined || row.content.tools === undefined);
    if (isOnlyWords && !isListOfMaps(row.tools) && !(judgesSteps ?? isAboutCalls(row))) {
      return { request: {}, passedOver: true };
    }

    const offered = new Map<string, Listed>();
    for (const tool of wanted) {
      // The target's params are sent as they stand.
      if (offered.has(tool.name) || ofParams.some(({ name }) => name === tool.name)) continue;
      const defined = known.find(({ name }) => name === tool.name);
      if (!defined && tool.builtIn?.provider !== provider) return { fault: cannotOffer(tool) };
      offered.set(tool.name, defined ?? tool);
    }
    const all = [...ofParams, ...offered.values()];
    const ofThisRow = readToolUse(row.fields);
    if ("unreadable" in ofThisRow) return stop(`its ${badChoice(ofThisRow.unreadable)}`);
    const use = { ...template?.tools, ...ofThisRow };
    const obstacle = obstacleTo(use, all, provider);
    if (obstacle) return stop(obstacle);

    const tools = [...offered.values()].flatMap(({ definition }) => definition ?? []);
    const own = [...offered.values()].flatMap(({ builtIn }) => builtIn?.entry ?? []);
    const request = {
      ...(tools.length > 0 && { tools }),
      ...(own.length > 0 && { providerTools: own }),
      ...(use.choice !== undefined && use.choice !== "auto" && { toolChoice: use.choice }),
      ...(use.parallel === false && { parallelCalls: false as const }),
    };
    // Where calls cannot be forbidden, offering no tool does the same.
    const withheld = use.choice === "none" && LACKING[provider]?.includes("none");
    return {
      request: withheld ? {} : request,
      tools: readTools(all.map(({ name, definition }) => definition ?? name)),
    };
  };
}

/** Whether the prompt prints the row's tools. One that only tests or counts them does not. */
function writesOutTools(row: Row, template: Template | undefined): boolean {
  const [first] = row.content.tools ?? [];
  const names = ["tools", row.mapping.fields.tools?.split(".").at(-1)];
  const used = template?.variables.find(({ name }) => names.includes(name))?.name;
  if (!template || !first || used === undefined) return false;
  const variables = variablesOf(row);

  const [own, other] = [
    variables,
    { ...variables, [used]: renamed(variables[used], first.name) },
  ].map((values) => JSON.stringify(template.render(values)));
  return own !== other;
}

function isListOfMaps(tools: unknown): boolean {
  return Array.isArray(tools) && tools.some((tool) => typeof tool !== "string");
}

function isAboutCalls({ content: { input, tools, steps, expected_steps } }: Row): boolean {
  const isConversation = Array.isArray(input) && tools !== undefined;
  return isConversation || (steps ?? expected_steps) !== undefined;
}

function cannotOffer({ name, obstacle, place }: Listed): RenderFault {
  const undefinedTool = `has no definition. Write one under tools in the suite, as ${A_DEFINITION}.`;
  return {
    ...stop(`the tool "${excerpt(name, 80)}" ${obstacle ?? undefinedTool}`).fault,
    ...place,
  };
}

function obstacleTo(
  { choice, parallel }: ToolUse,
  tools: Listed[],
  provider: string,
): string | undefined {
  const lacks = LACKING[provider] ?? [];
  const cure = "Remove that setting, or use another provider.";
  if (typeof choice === "object" && !tools.some(({ name }) => name === choice.name)) {
    return `its choice of tools names "${excerpt(choice.name, 80)}", which is not offered. Check the name.`;
  }
  if (lacks.includes("forced") && (choice === "required" || typeof choice === "object")) {
    return `${provider} models cannot be made to call a tool, as its choice of tools asks. ${cure}`;
  }
  if (lacks.includes("single") && parallel === false) {
    return `${provider} models cannot be kept from making parallel calls. ${cure}`;
  }
  return undefined;
}

function stop(reason: string): { fault: RenderFault } {
  return { fault: { message: `cannot be sent to the target, as ${reason}` } };
}

function renamed(value: unknown, name: string): unknown {
  if (typeof value === "string") return value.replaceAll(name, `${name}_`);
  if (Array.isArray(value)) return value.map((item) => renamed(item, name));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, renamed(item, name)]));
}
