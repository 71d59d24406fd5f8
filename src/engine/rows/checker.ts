import type { Check, CheckResult, JsonTest, RegexTest } from "../../core/checks/check";
import { checkName, masked } from "../../core/checks/check-name";
import type { CodeRunner } from "../../core/checks/code";
import { observeLimit } from "../../core/checks/limit-tests";
import { type Observation, placeIn } from "../../core/checks/plain-tests";
import { filledCheck } from "../../core/checks/row-values";
import { readScriptResult } from "../../core/checks/script-result";
import { describeAbsence, describeMiss, type Picked, spells } from "../../core/checks/value-tests";
import { type JsonObject, parseExact } from "../../core/json";
import { checkedCharacters } from "../../core/judging/row-limits";
import type { Exchange } from "../../core/runs/run";
import type { RowError } from "../../core/runs/verdict";
import { excerpt } from "../../core/text";
import { CheckWorker, type Violation } from "./check-worker";

export interface Checked {
  results: CheckResult[];
  /** The first check that could not be carried out. It says nothing of the answer, and has no result. */
  error?: RowError;
}

type Observed = Observation | { fault: string };

/** What checks need beyond the answer. A check whose part is missing is a fault. */
export interface CheckSetting {
  /** The row's fields, by their own and their standard names. */
  columns?: JsonObject;
  /** The calls that made the output. */
  exchanges?: Exchange[];
  custom?: (name: string, answer: string) => Promise<Observed>;
  code?: CodeRunner;
}

/** Up to these, an answer is checked within a few milliseconds. */
const LIGHT = { answer: 50_000, checked: 1_000_000 };

const NOT_HERE = { fault: "cannot be run here" };

/** Carries out the checks of one run. */
export class Checker {
  constructor(private readonly worker = new CheckWorker()) {}

  async run(checks: Check[], answer: string, setting: CheckSetting = {}): Promise<Checked> {
    const results: CheckResult[] = [];
    let error: RowError | undefined;
    const heavy = answer.length > LIGHT.answer || checkedCharacters(checks, answer) > LIGHT.checked;
    for (const check of checks) {
      const name = checkName(check);
      const result = await this.decide(check, answer, heavy, setting);
      if ("fault" in result)
        error ??= { code: "check", message: `The check ${name} ${result.fault}.` };
      else results.push({ name, ...result });
    }
    return error ? { results, error } : { results };
  }

  /** Checks that are under way end as errors. */
  close(): void {
    this.worker.close();
  }

  private async decide(
    written: Check,
    answer: string,
    heavy: boolean,
    setting: CheckSetting,
  ): Promise<Omit<CheckResult, "name"> | { fault: string }> {
    const check = filledCheck(written, setting.columns ?? {});
    if ("fault" in check) return check;
    let picked: Picked | undefined;
    if (check.path !== undefined) {
      const found = await this.worker.run(heavy, "pick", answer, check.path);
      if ("fault" in found) return found;
      // Even with `not`, or a check could pass thanks to an answer that is broken.
      if ("miss" in found.value)
        return { pass: false, reason: describeAbsence(check, found.value.miss) };
      picked = found.value;
    }

    const observed = await this.observe(check, picked ?? answer, heavy, setting);
    if ("fault" in observed) return observed;
    const pass = observed.holds !== (check.not ?? false);
    const scored = observed.score === undefined || check.not ? {} : { score: observed.score };
    if (pass) return { pass, ...scored };
    const isOwn = check.type === "script" || check.type === "custom";
    const namesValues = !isOwn && (picked !== undefined || check !== written);
    const reason = namesValues ? describeMiss(check, observed, picked ?? answer) : observed.seen;
    return { pass, reason, ...scored };
  }

  private async observe(
    check: Check,
    tested: string | Picked,
    heavy: boolean,
    { columns = {}, exchanges = [], custom, code }: CheckSetting,
  ): Promise<Observed> {
    const isWhole = typeof tested === "string";
    const { text, json } = isWhole ? { text: tested, json: tested } : tested;
    switch (check.type) {
      case "custom":
        return custom?.(check.test, text) ?? NOT_HERE;
      case "script": {
        const called = await code?.call(check.code, [isWhole ? text : parseExact(json), columns]);
        if (!called) return NOT_HERE;
        return "fault" in called ? called : readScriptResult(called.value, check.threshold);
      }
      case "latency":
      case "cost":
        return observeLimit(check, exchanges);
      case "equalsColumn":
        return NOT_HERE;
      case "regex":
        return this.observePattern(check, text);
      case "json":
        return this.observeJson(check, check.schema ? json : text, heavy);
      case "containsJson":
        return this.observeJson(check, text, heavy);
      default: {
        if (check.type === "equals" && !isWhole && spells(check.values[0] ?? "", tested)) {
          return { holds: true, seen: "The answer is that value." };
        }
        const done = await this.worker.run(
          heavy,
          "observe",
          check,
          check.type === "equalsJson" ? json : text,
        );
        return "fault" in done ? done : done.value;
      }
    }
  }

  private async observePattern({ pattern, flags }: RegexTest, answer: string): Promise<Observed> {
    const done = await this.worker.search(pattern, flags, answer);
    if ("fault" in done) return done;
    return done.value < 0
      ? { holds: false, seen: "Nothing in the answer matches." }
      : { holds: true, seen: `The answer matches at ${placeIn(answer, done.value)}.` };
  }

  private async observeJson(
    { type, schema }: JsonTest,
    answer: string,
    heavy: boolean,
  ): Promise<Observed> {
    const read = await this.worker.run(
      heavy,
      type === "json" ? "jsonFault" : "jsonObjectsIn",
      answer,
    );
    if ("fault" in read) return read;
    if (typeof read.value === "string") return { holds: false, seen: read.value };
    const texts = read.value ?? [answer];
    if (texts.length === 0) return { holds: false, seen: "The answer has no JSON object." };
    if (!schema) return { holds: true, seen: "The answer has valid JSON." };

    const { compileSchema } = await import("../../core/checks/compile-schema");
    const compiled = compileSchema(schema);
    const done = "code" in compiled ? await this.worker.validate(compiled.code, texts) : compiled;
    if ("fault" in done) return done;
    const [first] = done.value;
    return first && !done.value.includes(null)
      ? { holds: false, seen: describeViolation(first) }
      : { holds: true, seen: "The JSON fits the schema." };
  }
}

/** The keys in it come from the answer. */
function describeViolation({ instancePath, message, params }: Violation): string {
  const extra = params.additionalProperty === undefined ? "" : ` ("${params.additionalProperty}")`;
  const place = instancePath === "" ? "The JSON" : `The value at ${instancePath}`;
  return `${excerpt(masked(`${place} ${message.replace("NOT", "not")}${extra}`), 200)}.`;
}
