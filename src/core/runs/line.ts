import { canonicalJson } from "../json";
import { describeTarget, isModel, type TargetSpec, type Variant } from "../targets/variant";

interface LineVariant extends Omit<Variant, "prompt" | "fingerprint"> {
  prompt?: { path: string; part?: string };
}

/** What places a run in a line of history: a suite, a prompt file and a target. A header is one. */
export interface HistoryLine {
  dataset: string;
  suite?: string;
  subject?: LineVariant;
}

/**
 * Whether two runs belong to one line of history, however many variants their suite had. A run
 * with no suite matches any, so this is not transitive: always ask it of the run in question.
 */
export function isSameLine(one: HistoryLine, other: HistoryLine): boolean {
  if (one.dataset !== other.dataset) return false;
  if ((one.suite ?? other.suite) !== (other.suite ?? one.suite)) return false;
  if (!one.subject || !other.subject) return one.subject === other.subject;
  return (
    one.subject.prompt?.path === other.subject.prompt?.path &&
    one.subject.prompt?.part === other.subject.prompt?.part &&
    isSameTarget(one.subject, other.subject)
  );
}

/** The line alone, without the texts that a header holds. */
export function lineOf({ dataset, suite, subject }: HistoryLine): HistoryLine {
  if (!subject) return { dataset, suite };
  const { variant, prompt, target, targetName, targetOfPrompt, twins } = subject;
  const names = { variant, targetName, targetOfPrompt, twins };
  const place = prompt && { path: prompt.path, ...(prompt.part && { part: prompt.part }) };
  return { dataset, suite, subject: { ...names, prompt: place, target } };
}

/** A run of 0.1.0 has its target's name only in its variant's, as in "reply.md with cold". */
export function targetNameOf(subject: LineVariant): string | undefined {
  const { targetName, variant, prompt, target } = subject;
  if (targetName !== undefined || variant === undefined) return targetName;
  if (prompt?.part !== undefined) return undefined;
  const file = prompt?.path.split("/").at(-1);
  if (file !== undefined && variant.endsWith(file)) return undefined;
  const name = file === undefined ? variant : variant.split(`${file} with `).at(-1);
  return name === describeTarget(target) ? undefined : name;
}

function isSameTarget(one: LineVariant, other: LineVariant): boolean {
  // To change the model that a prompt names is to edit the prompt.
  if (one.targetOfPrompt && other.targetOfPrompt) return true;
  const [name, otherName] = [targetNameOf(one), targetNameOf(other)];
  if (name !== undefined && otherName !== undefined) return name === otherName;
  if (describeTarget(one.target) !== describeTarget(other.target)) return false;
  if (name === otherName) return true;
  return name === undefined ? carriesOn(other, one) : carriesOn(one, other);
}

/** Whether a named target is the one that had no name, given that both call the same thing. */
function carriesOn(named: LineVariant, unnamed: LineVariant): boolean {
  // Version 0.1.0 recorded no twins, and kept the variants of a suite apart.
  const twins = named.twins ?? (unnamed.variant === undefined ? "named" : "unnamed");
  if (twins === "named") return settingsOf(named.target) === settingsOf(unnamed.target);
  return twins === "none";
}

function settingsOf(target: TargetSpec): string {
  return canonicalJson(
    isModel(target) ? [target.baseUrl, target.params, target.maxTokens] : [target.version],
  );
}
