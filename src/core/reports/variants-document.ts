import type { RunOverview } from "../runs/view";
import { withRange } from "../view-models/figure";
import { runModel } from "../view-models/run";
import type { VariantsModel } from "../view-models/variants";
import {
  answer,
  type Block,
  joined,
  list,
  NO_VALUE,
  paragraphs,
  section,
  table,
  title,
  withBars,
} from "./document";
import { describeReach } from "./run-document";
import { describeEarlyEnd, offlineNotice, warningsOf } from "./run-trouble";
import { setUp } from "./set-up";

/** `overviews` has an item for each of the model's variants. */
export function variantsDocument(
  { headline, advice, titles, variants }: VariantsModel,
  overviews: [RunOverview, ...RunOverview[]],
): Block[] {
  const [{ header }] = overviews;
  const { score, pass, latency, cost, scored, standing } = titles;
  const columns = ["Variant", `${score} (95% interval)`, pass, latency, cost, scored, standing];
  const cells = variants.map((variant) => [
    variant.name,
    variant.score ? withRange(variant.score) : NO_VALUE,
    variant.pass,
    variant.latency,
    variant.cost,
    variant.scored,
    variant.standing || NO_VALUE,
  ]);
  const runs = overviews.map((overview, at) => ({ overview, name: variants[at]?.name ?? "" }));
  const reach = runs.map(({ overview, name }) => [
    name,
    joined([describeReach(runModel(overview), overview), describeEarlyEnd(overview)]),
  ]);
  const warned = runs.map(({ overview, name }) => ({ name, texts: warningsOf(overview) }));
  const isCommon = (text: string): boolean => warned.every(({ texts }) => texts.includes(text));
  const warnings = warned.flatMap(({ name, texts }) =>
    texts.map((text) => (isCommon(text) ? text : `${name}: ${text}`)),
  );
  return [
    title(`JudgeLens: ${header.dataset}`),
    answer(headline),
    paragraphs(advice),
    offlineNotice(header.settings.judge.model),
    withBars(
      table(columns, cells),
      1,
      variants.map((variant) => variant.score),
    ),
    section("Warnings and bias", list([...new Set(warnings)])),
    setUp(Object.fromEntries(runs.map(({ name, overview }) => [name, overview.header]))),
    section("Coverage and cost", table(["Variant", "Run"], reach)),
  ].flat();
}
