import { isObject, type JsonObject } from "../core/json";
import type { JsonSchema } from "../core/models/model";
import { plainName } from "../core/text";
import type { ServerFailure } from "./failures";
import type { Fault } from "./fault";

export interface SchemaMode {
  /** As in "Requests use …". */
  title: string;
  fields(schema: JsonSchema): JsonObject;
}

/** The parts of an API's request that a server may reject. */
export interface Tunables {
  /** The strictest first. After the last, the prompt alone asks for the shape. */
  schemaModes: SchemaMode[];
  /** Matches a complaint about a schema mode. */
  schemaWords: RegExp;
  /** The names of the limit on a reply's length, the likeliest first. */
  limitNames: string[];
}

/** What went into one request. */
export interface Tuning {
  fields: JsonObject;
  schemaStep: number;
  /** Whether the schema mode is ours, and not one from the user's params. */
  ownsSchema: boolean;
}

interface Lessons {
  rejected: Set<string>;
  schemaStep: number;
}

const UNSUPPORTED =
  /unsupported|(not|n['’]t) (be )?(support|permitted|allowed|enabled|available|accept)|unrecogni[sz]ed|unknown|unexpected|unavailable|deprecated|no longer|cannot both/i;

/** Without its tools, a model would answer another question than the author's. */
const TOOL_FIELDS = ["tools", "functions"];

const lessonsByEndpoint = new Map<string, Lessons>();

/** Fits a model's requests to what its server accepts. What is learnt lasts for the process. */
export class Adapter {
  private readonly lessons: Lessons;

  constructor(
    endpoint: string,
    private readonly api: Tunables,
    private readonly params: JsonObject,
    private readonly maxTokens: number | undefined,
  ) {
    this.lessons = lessonsByEndpoint.get(endpoint) ?? { rejected: new Set(), schemaStep: 0 };
    lessonsByEndpoint.set(endpoint, this.lessons);
  }

  /** The changes that touch this model's requests. */
  get changes(): string[] {
    const { rejected, schemaStep } = this.lessons;
    const changes = Object.keys(this.wanted())
      .filter((name) => rejected.has(name))
      .map((name) => {
        const standIn = this.accepted(name);
        const change = standIn ? `${standIn} is sent instead` : "it is left out";
        return `The server rejected ${name}, so ${change}.`;
      });
    if (schemaStep === 0) return changes;
    const mode = this.api.schemaModes[schemaStep]?.title ?? "the prompt alone";
    return [...changes, `The server rejected the reply's schema, so requests use ${mode}.`];
  }

  tune(schema: JsonSchema | undefined): Tuning {
    const { schemaStep } = this.lessons;
    const ofSchema = (schema && this.api.schemaModes[schemaStep]?.fields(schema)) ?? {};
    const fields = { ...ofSchema };
    for (const [wantedName, value] of Object.entries(this.wanted())) {
      const name = this.accepted(wantedName);
      if (name) fields[name] = merged(fields[name], value);
    }
    for (const name of Object.keys(this.params)) {
      if (this.params[name] === null) delete fields[name];
    }
    const ownsSchema = Object.keys(ofSchema).some(
      (name) => name in fields && fields[name] !== this.params[name],
    );
    return { fields, schemaStep, ownsSchema };
  }

  /**
   * Tells whether the call is worth sending again. The lesson follows from what that call sent, so
   * any number of calls that meet the same rejection make one change.
   */
  learn({ code, fault }: ServerFailure, sent: Tuning): boolean {
    const unsupported = UNSUPPORTED.test(`${fault.codes} ${fault.message}`);
    // Some servers reject a parameter with a 403 or a 500.
    const rejection = code === "rejected" || (unsupported && ["auth", "server"].includes(code));
    if (!rejection) return false;

    const { schemaWords, limitNames } = this.api;
    const suspects = Object.keys(sent.fields).filter((name) =>
      limitNames.includes(name)
        ? true
        : name in this.params &&
          !TOOL_FIELDS.includes(name) &&
          !(sent.ownsSchema && schemaWords.test(name)),
    );
    const culprit = unsupported ? blamed(fault, suspects) : undefined;
    if (culprit !== undefined) return this.reject(culprit);

    const param = typeof fault.error.param === "string" ? fault.error.param : "";
    if (!sent.ownsSchema || !schemaWords.test(`${param} ${fault.message}`)) return false;
    this.lessons.schemaStep = Math.max(this.lessons.schemaStep, sent.schemaStep + 1);
    return true;
  }

  private reject(name: string): boolean {
    const { rejected } = this.lessons;
    const { limitNames } = this.api;
    // The limit bounds the bill, so its last name is never given up.
    const hasStandIn = limitNames.some((other) => other !== name && !rejected.has(other));
    if (limitNames.includes(name) && !hasStandIn) return false;
    rejected.add(name);
    return true;
  }

  /** The user's params and the limit, which goes under the name that the params choose, if any. */
  private wanted(): JsonObject {
    const { params, maxTokens } = this;
    const allowed = this.api.limitNames.filter((name) => params[name] !== null);
    const limitName = allowed.find((name) => name in params) ?? allowed[0];
    const given = Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null));
    return limitName && maxTokens !== undefined ? { ...given, [limitName]: maxTokens } : given;
  }

  private accepted(name: string): string | undefined {
    const { limitNames } = this.api;
    const names = limitNames.includes(name) ? [name, ...limitNames] : [name];
    return names.find((candidate) => !this.lessons.rejected.has(candidate));
  }
}

/** The field that the error names, or else the one that its message mentions first. */
function blamed({ error, message }: Fault, suspects: string[]): string | undefined {
  const words = typeof error.param === "string" && error.param !== "" ? error.param : message;
  // The Responses API says "reasoning.effort" of what the params call reasoning_effort.
  const paths = (words.match(/\w+\.\w+/g) ?? []).map((path) => path.replace(".", "_"));
  for (const word of [...paths, ...(words.match(/\w+/g) ?? [])]) {
    // Ollama says "thinking" of its field think.
    const names = [plainName(word), plainName(word).replace(/ing$/, "")];
    const suspect = suspects.find((name) => names.includes(plainName(name)));
    if (suspect) return suspect;
  }
  return undefined;
}

/** A group of settings is added to. A value with a type is a whole, and is replaced. */
function merged(ours: unknown, theirs: unknown): unknown {
  if (!isObject(ours) || !isObject(theirs) || "type" in ours) return theirs;
  const entries = Object.entries({ ...ours, ...theirs });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}
