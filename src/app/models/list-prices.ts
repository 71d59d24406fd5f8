// The built-in prices. A wrong price is worse than none, so a model gets one only by an exact match.

import type * as Table from "@pydantic/genai-prices";
import { isObject } from "../../core/json";
import type { Price } from "../../core/spending/price";
import type { ModelOptions } from "../../providers/provider";

/** The table holds no date, so this is the day on which its version was published. */
export const PRICE_TABLE = { version: "0.1.13", date: "2026-10-15" };

interface Seller {
  providerId: string;
  origin: RegExp;
  /** The entries that hold for this address, where not all do. */
  names?: RegExp;
}

/** Elsewhere a name proves nothing: a gateway has its own prices, and a deployment any model. */
const SELLERS: Seller[] = [
  { providerId: "openai", origin: /^https:\/\/api\.openai\.com$/ },
  { providerId: "anthropic", origin: /^https:\/\/api\.anthropic\.com$/ },
  { providerId: "groq", origin: /^https:\/\/api\.groq\.com$/ },
  // Google's entries also hold the models that it resells on Vertex AI.
  {
    providerId: "google",
    origin: /^https:\/\/generativelanguage\.googleapis\.com$/,
    names: /^gemini-/,
  },
  // The table has one region's prices. Those of other models, and those in GovCloud, differ by region.
  {
    providerId: "aws",
    origin: /^https:\/\/bedrock-runtime\.[a-z]{2}-[a-z]+-\d+\.amazonaws\.com$/,
    names: /^(global|us|eu|au|jp)\.(anthropic|openai)\./,
  },
];

const SNAPSHOT_DATE = /-(\d{8}|\d{4}-\d\d-\d\d)$/;
const USUAL_TIERS = ["auto", "default", "on_demand", "standard", "standard_only", "unspecified"];
const DAY_MS = 86_400_000;

type Called = Pick<ModelOptions, "baseUrl" | "model" | "params">;

/** Gives the price at a time, as the table knows of changes to come and a service runs for long. */
export async function findListPrice({
  baseUrl,
  model,
  params,
}: Called): Promise<((now: number) => Price | undefined) | undefined> {
  const origin = URL.canParse(baseUrl) ? new URL(baseUrl).origin : "";
  const seller = SELLERS.find((one) => one.origin.test(origin));
  const name = model.replace(/^models\//, "");
  if (!seller || seller.names?.test(name) === false || hasSurcharge(params)) return undefined;
  const { providerId } = seller;
  const tier = tierOf(params);
  // It never goes online unless `updatePrices` is called.
  const { calcPrice } = await import("@pydantic/genai-prices");

  function priceAt(now: number): Price | undefined {
    const priceContext = tier === undefined ? undefined : { service_tier: tier };
    const found = calcPrice({}, name, { providerId, priceContext, timestamp: new Date(now) });
    if (!found || !isNamed(found.model, name)) return undefined;
    const knowsTier = found.model.price_variants?.some(({ when }) => when.service_tier === tier);
    return tier === undefined || knowsTier ? asPrice(found.model_price, name) : undefined;
  }

  // The table's own sum takes longer than the rest of a row, and its prices change by the day.
  let last: { day: number; price: Price | undefined } | undefined;
  return (now) => {
    const day = Math.floor(now / DAY_MS);
    if (last?.day !== day) last = { day, price: priceAt(now) };
    return last.price;
  };
}

/** The table also matches by a part of a name, which gives a speech model a chat model's price. */
function isNamed({ id, match }: Table.ModelInfo, name: string): boolean {
  // Such an alias may have moved to another model since the table was made.
  if (name.endsWith("-latest")) return false;
  if (/^(global|regional)\./.test(id)) return asProfile(id) === asProfile(name);
  const rules = "or" in match ? match.or : [match];
  const names = [id, ...rules.flatMap((rule) => ("equals" in rule ? rule.equals : []))];
  return names.includes(name) || names.includes(name.replace(SNAPSHOT_DATE, ""));
}

/** One form for Bedrock's name of a model and the table's, which differ in these parts. */
function asProfile(name: string): string {
  return name.replace(/^(us|eu|au|jp)\./, "regional.").replace(/(-\d{8})?(-v1(:0)?)?$/, "");
}

function tierOf(params: Called["params"]): string | undefined {
  const given = params.service_tier ?? params.serviceTier;
  const tier = isObject(given) ? given.type : given;
  if (typeof tier !== "string") return undefined;
  return USUAL_TIERS.includes(tier.toLowerCase()) ? undefined : tier.toLowerCase();
}

/** Settings that change the bill in ways that the table or the token counts do not show. */
function hasSurcharge(params: Called["params"]): boolean {
  const { model, inference_geo: region, web_search_options: search } = params;
  return (
    Boolean(model ?? search) ||
    (region ?? "global") !== "global" ||
    /"ttl":"1h"|"speed":"fast"|"latency":"optimized"/.test(JSON.stringify(params))
  );
}

function asPrice(rates: Table.ModelPrice, name: string): Price | undefined {
  const { input_mtok: input, cache_read_mtok: cacheRead, cache_write_mtok: cacheWrite } = rates;
  const output = rates.output_mtok ?? (name.includes("embedding") ? 0 : undefined);
  // Pictures and speech are counted among the output's tokens, and cost far more than text.
  const writesMedia = Object.keys(rates).some((unit) => /^output_(image|audio|video)/.test(unit));
  if (input === undefined || output === undefined || writesMedia) return undefined;
  return { input, output, cacheRead, cacheWrite, date: PRICE_TABLE.date };
}
