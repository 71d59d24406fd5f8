// All that a model target's tools mean for one row: what is offered, and what is fed back.

import type { Row } from "../datasets/row";
import { matchedName } from "../datasets/shapes/reading/names";
import { TOOL_USE_KEYS } from "../datasets/shapes/reading/tool-definitions";
import type { ModelSpec } from "../models/model";
import type { RenderFault, Template } from "../prompts/template";
import { type ConversationRules, DEFAULT_MAX_STEPS } from "./conversation";
import { type ToolOffer, toolOffers } from "./tool-offer";
import { readResults, resultLists, RESULTS_FIELD, RESULTS_FORMS } from "./tool-results";
import type { TargetOptions } from "./variant";

const TOOL_FIELDS = new Set([RESULTS_FIELD, ...TOOL_USE_KEYS].map(matchedName));

export interface RowTools extends ToolOffer {
  rules: ConversationRules;
  /** The row's fields that are neither standard ones nor about the tools. */
  unused: string[];
}

type Found = RowTools | { fault: RenderFault };

interface Sources {
  target: ModelSpec;
  template: Template | undefined;
  options: TargetOptions | undefined;
  judgesSteps: boolean | undefined;
  matchArguments: boolean | undefined;
}

export function rowTools(sources: Sources): (row: Row) => Found {
  const { template, options = {}, matchArguments } = sources;
  const { keepThinking, maxSteps = template?.tools?.maxSteps ?? DEFAULT_MAX_STEPS } = options;
  const offerFor = toolOffers({ ...sources, tools: options.tools });
  const ofSuite = readResults(options.toolResults) ?? [];
  function read(row: Row): Found {
    const offer = offerFor(row);
    if ("fault" in offer) return offer;
    const hasTools = offer.tools !== undefined;
    const results = resultLists(row, { ofSuite, hasTools, matchArguments });
    if (!results) {
      return {
        fault: { message: `has results that cannot be read. "${RESULTS_FIELD}" ${RESULTS_FORMS}.` },
      };
    }
    const unused = row.mapping.unused.filter(
      (name) => !hasTools || !TOOL_FIELDS.has(matchedName(name)),
    );
    return { ...offer, rules: { results, maxSteps, keepThinking }, unused };
  }

  // A row's request, its content and its conversation all need them.
  const known = new WeakMap<Row, Found>();
  return (row) => {
    const found = known.get(row) ?? read(row);
    known.set(row, found);
    return found;
  };
}

/** Changes with anything that the target may be told of tools. Empty where it is offered none. */
export function toolsText(found: RowTools | undefined): string {
  return found?.tools ? JSON.stringify([found.request, found.rules.results]) : "";
}
