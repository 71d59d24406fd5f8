import { UserError } from "../errors";
import { juryName } from "../jury/members";
import { EXAMPLE_MODEL } from "../models/example-models";
import { sealHeaders } from "../models/headers";
import { type ModelSpec, NO_JUDGE, OFFLINE } from "../models/model";
import type { Suite } from "./schema";
import type { JudgingSettings } from "./settings";

export interface JudgeLayers {
  suite?: Suite;
  /** Wins over the suite. */
  overrides?: Suite;
  /** Judges when neither of them names a judge. */
  defaultJudge?: ModelSpec;
}

type Models = Pick<JudgingSettings, "judge" | "jury" | "fallback" | "embeddings">;

export function resolveJudges(layers: JudgeLayers): Models {
  const { suite, overrides } = layers;
  if (overrides?.classify ?? suite?.classify) return { judge: { model: NO_JUDGE }, fallback: [] };
  const maxTokens = overrides?.maxTokens ?? suite?.maxTokens;
  const jury = resolveJury(layers)?.map((member) => ({ ...member, maxTokens }));
  const judge = jury ? { model: juryName(jury) } : { ...resolveJudge(layers), maxTokens };
  const fallback = (overrides?.fallback ?? suite?.fallback ?? []).map((entry) => ({
    ...withAddress(entry, layers),
    maxTokens,
  }));
  if (jury && overrides?.fallback?.length)
    throw new UserError("A fallback stands in for one judge, and not for a jury. Leave it out.");
  const embeddings = overrides?.embeddings ?? suite?.embeddings;
  return {
    judge,
    ...(jury && { jury }),
    fallback: jury || isNoModel(judge) ? [] : fallback,
    embeddings: embeddings === undefined ? undefined : withAddress(embeddings, layers),
  };
}

/** It changes no verdict, so it is no part of the settings. */
export function resolveWriter(layers: JudgeLayers): ModelSpec {
  const named = layers.overrides?.writer ?? layers.suite?.writer;
  const jury = resolveJury(layers);
  const judge = jury?.find(({ model }) => model === named) ?? jury?.[0] ?? resolveJudge(layers);
  const isJudge = named === undefined || named === judge.model;
  const writer = isJudge ? judge : withAddress(named, layers);
  if (!isNoModel(writer)) return writer;
  throw new UserError(
    `This needs a model that writes. Name one as the judge, or as in writer: ${EXAMPLE_MODEL}.`,
  );
}

/** A classifier can do without one, as can checks or metrics with nothing for a judge to go by. */
export function needsNoJudge(suite: Suite = {}, overrides: Suite = {}): boolean {
  if (overrides.classify ?? suite.classify) return true;
  const { checks, metrics, criteria, rubric, instructions } = suite;
  const { judgePrompt, guidelines, examples } = suite;
  const guidance =
    overrides.criteria ??
    criteria ??
    rubric ??
    instructions ??
    judgePrompt ??
    guidelines ??
    examples;
  return (checks ?? metrics) !== undefined && guidance === undefined;
}

/** The judge's address serves any other compatible server that has none of its own. */
export function withAddress(
  entry: string | ModelSpec,
  { suite, overrides }: JudgeLayers,
): ModelSpec {
  const spec = typeof entry === "string" ? { model: entry } : entry;
  const common = overrides?.baseUrl ?? suite?.baseUrl;
  const baseUrl = spec.baseUrl ?? (providerOf(spec) === "openai-compatible" ? common : undefined);
  const given = [
    overrides?.fallback,
    overrides?.embeddings,
    overrides?.target,
    overrides?.simulator,
    overrides?.writer,
  ].flat();
  const owns = (one: (typeof given)[number]): boolean =>
    typeof one === "object" && one.headers === spec.headers;
  // A flag may have chosen one of the suite's own targets.
  const isGiven = given.some(owns) && ![suite?.target].flat().some(owns);
  if (isGiven && baseUrl !== (spec.baseUrl ?? overrides?.baseUrl)) requireNoHeaders(spec);
  return { ...spec, baseUrl, ...sealed(spec.headers) };
}

function sealed(headers: ModelSpec["headers"]): Pick<ModelSpec, "headers"> {
  return headers ? { headers: sealHeaders(headers) } : {};
}

/** A program's own headers may hold secrets, so a suite must not choose where they go. */
function requireNoHeaders({ model, headers }: ModelSpec): void {
  if (!sealHeaders(headers)) return;
  throw new UserError(
    `The headers of ${model} are not sent to an address that only the suite names. Give its baseUrl beside them.`,
  );
}

function isNoModel({ model }: ModelSpec): boolean {
  return model === OFFLINE || model === NO_JUDGE;
}

function toSpec(judge: string | ModelSpec | undefined): ModelSpec | undefined {
  return typeof judge === "string" ? { model: judge } : judge;
}

function providerOf({ model }: ModelSpec): string | undefined {
  return model.split(":")[0];
}

/** A judge that a flag names takes the place of the suite's jury, and the other way round. */
function resolveJury(layers: JudgeLayers): ModelSpec[] | undefined {
  const { suite, overrides } = layers;
  const entries = overrides?.jury ?? (overrides?.judge === undefined ? suite?.jury : undefined);
  const members = entries?.map(
    (entry) => memberNamed(entry, suite) ?? (toSpec(entry) as ModelSpec),
  );
  const providers = new Set(members?.map(providerOf));
  const ofSuite = toSpec(suite?.judge);
  return members?.map((member) => {
    // As with a judge, the common address may be that of any provider, if there is only one.
    const isServed = providers.size === 1 || providerOf(member) === "openai-compatible";
    const isOwn = !ofSuite || providerOf(ofSuite) === providerOf(member);
    const suiteAddress = isOwn ? (ofSuite?.baseUrl ?? suite?.baseUrl) : undefined;
    const given = member.baseUrl ?? (isServed ? overrides?.baseUrl : undefined);
    const baseUrl = given ?? (isServed ? suiteAddress : undefined);
    if (baseUrl !== given && overrides?.jury?.some((entry) => entry === member))
      requireNoHeaders(member);
    return { ...member, baseUrl, ...sealed(member.headers) };
  });
}

/** A bare name, as a flag gives it, still gets the suite's address and settings for that member. */
function memberNamed(entry: Suite["judge"], suite: Suite | undefined): ModelSpec | undefined {
  return suite?.jury?.map(toSpec).find((member) => member?.model === entry);
}

function resolveJudge({ suite, overrides, defaultJudge }: JudgeLayers): ModelSpec {
  const ofSuite = toSpec(suite?.judge) ?? memberNamed(overrides?.judge, suite);
  const named = toSpec(overrides?.judge) ?? ofSuite;
  const free = needsNoJudge(suite, overrides);
  // A suite that is scored by its metrics leaves the user's own judge nothing to do.
  const unnamed = free && suite?.metrics ? undefined : defaultJudge;
  const judge = named ?? unnamed ?? { model: free ? NO_JUDGE : OFFLINE };
  if (isNoModel(judge)) return { model: judge.model };

  // The suite's address and key variable are for its own provider, and for no other.
  const sameProvider = !ofSuite || providerOf(ofSuite) === providerOf(judge);
  const suiteAddress = sameProvider ? (ofSuite?.baseUrl ?? suite?.baseUrl) : undefined;
  const ownAddress = named?.baseUrl ?? suiteAddress;
  const defaultAddress =
    defaultJudge && providerOf(defaultJudge) === providerOf(judge)
      ? defaultJudge.baseUrl
      : undefined;
  const given = toSpec(overrides?.judge);
  if (given && suiteAddress && (overrides?.baseUrl ?? given.baseUrl) === undefined) {
    requireNoHeaders(given);
  }
  return {
    model: judge.model,
    baseUrl: overrides?.baseUrl ?? ownAddress ?? defaultAddress,
    apiKeyEnv: judge.apiKeyEnv ?? (sameProvider ? ofSuite?.apiKeyEnv : undefined),
    ...sealed(judge.headers ?? (sameProvider ? ofSuite?.headers : undefined)),
    params: judge.params ?? (judge.model === ofSuite?.model ? ofSuite.params : undefined),
  };
}
