import type { Check, CheckResult, JsonTest, RegexTest } from "../../core/checks/check";
import { checkName, masked } from "../../core/checks/check-name";
import {
  jsonFault,
  jsonObjectsIn,
  type Observation,
  observe,
  placeIn,
} from "../../core/checks/plain-tests";
import type { RowError } from "../../core/runs/verdict";
import { excerpt } from "../../core/text";
import { CheckWorker, type Violation } from "./check-worker";

/** A check that could not be carried out says nothing of the answer, so it is an error. */
export type Checked = { results: CheckResult[] } | { error: RowError };

type Observed = Observation | { fault: string };

type ObserveCustom = (name: string, answer: string) => Promise<Observed>;

/** Carries out the checks of one run. */
export class Checker {
  private readonly worker = new CheckWorker();

  async run(checks: Check[], answer: string, custom?: ObserveCustom): Promise<Checked> {
    const results: CheckResult[] = [];
    for (const check of checks) {
      const name = checkName(check);
      const observed = await this.observe(check, answer, custom);
      if ("fault" in observed) {
        const message = `The check ${name} ${observed.fault}.`;
        return { error: { code: "check", message } };
      }
      const pass = observed.holds !== (check.not ?? false);
      results.push(pass ? { name, pass } : { name, pass, reason: observed.seen });
    }
    return { results };
  }

  /** Checks that are under way end as errors. */
  close(): void {
    this.worker.close();
  }

  private observe(
    check: Check,
    answer: string,
    custom?: ObserveCustom,
  ): Observed | Promise<Observed> {
    switch (check.type) {
      case "custom":
        return custom?.(check.test, answer) ?? { fault: "cannot be run here" };
      case "regex":
        return this.observePattern(check, answer);
      case "json":
      case "containsJson":
        return this.observeJson(check, answer);
      default:
        return observe(check, answer);
    }
  }

  private async observePattern({ pattern, flags }: RegexTest, answer: string): Promise<Observed> {
    const done = await this.worker.search(pattern, flags, answer);
    if ("fault" in done) return done;
    return done.value < 0
      ? { holds: false, seen: "Nothing in the answer matches." }
      : { holds: true, seen: `The answer matches at ${placeIn(answer, done.value)}.` };
  }

  private async observeJson({ type, schema }: JsonTest, answer: string): Promise<Observed> {
    const notJson = type === "json" ? jsonFault(answer) : undefined;
    if (notJson) return { holds: false, seen: notJson };
    const texts = type === "json" ? [answer] : jsonObjectsIn(answer);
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
