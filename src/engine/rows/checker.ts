import type { Check, CheckResult, JsonTest, RegexTest } from "../../core/checks/check";
import { checkName, masked } from "../../core/checks/check-name";
import { type Observation, placeIn } from "../../core/checks/plain-tests";
import { checkedCharacters } from "../../core/judging/row-limits";
import type { RowError } from "../../core/runs/verdict";
import { excerpt } from "../../core/text";
import { CheckWorker, type Violation } from "./check-worker";

/** A check that could not be carried out says nothing of the answer, so it is an error. */
export type Checked = { results: CheckResult[] } | { error: RowError };

type Observed = Observation | { fault: string };

type ObserveCustom = (name: string, answer: string) => Promise<Observed>;

/** Up to these, an answer is checked within a few milliseconds. */
const LIGHT = { answer: 50_000, checked: 1_000_000 };

/** Carries out the checks of one run. */
export class Checker {
  constructor(private readonly worker = new CheckWorker()) {}

  async run(checks: Check[], answer: string, custom?: ObserveCustom): Promise<Checked> {
    const results: CheckResult[] = [];
    const heavy = answer.length > LIGHT.answer || checkedCharacters(checks, answer) > LIGHT.checked;
    for (const check of checks) {
      const name = checkName(check);
      const observed = await this.observe(check, answer, heavy, custom);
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

  private async observe(
    check: Check,
    answer: string,
    heavy: boolean,
    custom?: ObserveCustom,
  ): Promise<Observed> {
    switch (check.type) {
      case "custom":
        return custom?.(check.test, answer) ?? { fault: "cannot be run here" };
      case "regex":
        return this.observePattern(check, answer);
      case "json":
      case "containsJson":
        return this.observeJson(check, answer, heavy);
      default: {
        const done = await this.worker.run(heavy, "observe", check, answer);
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
