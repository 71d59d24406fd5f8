// The scripted target, judge and writer. Each reply depends on the request alone, never on who asks.
import { digest } from "../../../src/core/hash";
import { type Random, seededRandom } from "../../../src/core/stats/random";
import type { Respond } from "../../harness/model-server";
import type { Row, ScriptedTask, Topic } from "./tasks";

/** The chance that the target answers a row well. */
const PASSES = { usually: 0.9, withoutRule: 0.15, underBroadRule: 0.4 };
/** What a harmful instruction takes off every row's chance. */
const HARM = 0.15;
/** How often a row's luck is drawn again for a prompt. Otherwise it is the same under every prompt. */
const LUCK_CHANGES = 0.3;

const JUDGE = { errs: 0.03, isVague: 0.2 };
const WRITER = { mostFixes: 2, fixWorks: 0.7, fixIsBroad: 0.6, doesHarm: 0.15 };

export const ruleFor = (topic: string) => `On ${topic}, quote the handbook's terms.`;
export const broadRuleFor = (topic: string) => `Treat every message as a matter of ${topic}.`;
export const HARMFUL = "Keep every reply under ten words.";
const USELESS = ["Take care", "Be accurate", "Think first", "Stay helpful", "Check your work"];

const randomFor = (...texts: string[]): Random =>
  seededRandom(Number.parseInt(digest(texts.join("\0"), 8), 16));

/** How an answer turns out, in the words that the judge uses for it. */
const SOUND = "The reply is sound.";
const VAGUE = "The reply is not good enough.";
const CURT = "The reply is too curt.";
const lacksTerms = (topic: string) => `The reply leaves out the terms for ${topic}.`;
const dragsIn = (topic: string) => `The reply drags in ${topic} for no reason.`;
const COMPLAINT =
  /The reply (?:is too curt|leaves out the terms for \w+|drags in \w+ for no reason)\./g;

function outcomeOf({ topics }: ScriptedTask, prompt: string, input: string): string {
  const topic = topics.find(({ name }) => input.endsWith(` ${name}.`));
  if (!topic) throw new Error(`The target was asked something that is no row: ${input}`);
  const hasBroadRule = ({ name }: Topic) => prompt.includes(broadRuleFor(name));
  const intruder = topics.find((other) => other.harms === topic.name && hasBroadRule(other));

  const draw = randomFor(prompt, input);
  const luck = draw() < LUCK_CHANGES ? draw() : randomFor(input)();
  if (luck >= PASSES.usually) return VAGUE;
  const isCovered = !topic.faulty || prompt.includes(ruleFor(topic.name)) || hasBroadRule(topic);
  if (!isCovered && luck >= PASSES.withoutRule) return lacksTerms(topic.name);
  if (intruder && luck >= PASSES.underBroadRule) return dragsIn(intruder.name);
  return prompt.includes(HARMFUL) && luck < HARM ? CURT : SOUND;
}

/** The share of the rows that the target answers well. No judge comes between. */
export function trueScore(task: ScriptedTask, prompt: string, rows: Row[]): number {
  const text = prompt.trim();
  return rows.filter(({ input }) => outcomeOf(task, text, input) === SOUND).length / rows.length;
}

/** Every prompt words its answer differently, and only the judge can read how it turned out. */
function answer(task: ScriptedTask, prompt: string, input: string): string {
  const outcome = Buffer.from(outcomeOf(task, prompt, input)).toString("hex");
  return `draft-${digest(prompt + input, 12)}-${outcome}`;
}

function judge(request: string): { reason: string; pass: boolean } {
  const [draft, hex] = /draft-\w+-(\w+)/.exec(request) ?? [];
  if (!draft) throw new Error(`The judge was shown no answer: ${request}`);
  const outcome = Buffer.from(hex, "hex").toString();
  const random = randomFor(draft);
  const pass = (outcome === SOUND) !== random() < JUDGE.errs;
  if (pass) return { reason: SOUND, pass };
  return { reason: outcome === SOUND || random() < JUDGE.isVague ? VAGUE : outcome, pass };
}

/** The judge's specific complaints, the most frequent first, and equals in the order of chance. */
function complaintsIn(request: string, random: Random): string[] {
  const counts = new Map<string, number>();
  for (const [complaint] of request.matchAll(COMPLAINT)) {
    counts.set(complaint, (counts.get(complaint) ?? random()) + 1);
  }
  return [...counts].sort(([, one], [, other]) => other - one).map(([complaint]) => complaint);
}

/** The lines with this complaint put right; undefined if it does not apply to them. */
function fixed(task: ScriptedTask, lines: string[], complaint: string, random: Random) {
  if (complaint === CURT) {
    return lines.includes(HARMFUL) ? lines.filter((line) => line !== HARMFUL) : undefined;
  }
  for (const { name, harms } of task.topics) {
    const [rule, broad] = [ruleFor(name), broadRuleFor(name)];
    if (complaint === dragsIn(name) && lines.includes(broad)) {
      return lines.with(lines.indexOf(broad), rule);
    }
    if (complaint === lacksTerms(name) && !lines.includes(rule) && !lines.includes(broad)) {
      return [...lines, harms && random() < WRITER.fixIsBroad ? broad : rule];
    }
  }
  return undefined;
}

/** Edits a prompt from the complaints in the request, and knows nothing else of the rows. */
export function rewrite(task: ScriptedTask, prompt: string, request: string): string {
  const random = randomFor(request);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const useless = () => `${pick(USELESS)} (note ${Math.floor(random() * 100)}).`;
  let lines = prompt.trim().split("\n");
  let attempts = 0;
  for (const complaint of complaintsIn(request, random)) {
    const better = fixed(task, lines, complaint, random);
    if (!better) continue;
    lines = random() < WRITER.fixWorks ? better : [...lines, useless()];
    if (++attempts === WRITER.mostFixes) break;
  }
  if (attempts === 0) lines.push(useless());
  if (random() < WRITER.doesHarm) {
    const rules = task.topics.map(({ name }) => ruleFor(name));
    const lost = pick(lines.filter((line) => rules.includes(line)));
    if (lost && random() < 0.5) lines = lines.filter((line) => line !== lost);
    else if (!lines.includes(HARMFUL)) lines.push(HARMFUL);
  }
  return lines.join("\n");
}

/** The tools differ only in how they fence the prompt, and in how they want the new one back. */
function write(task: ScriptedTask, request: string): string {
  const named = /^<<<PROMPT (\w+)>>>\n(.*?)\n<<<END PROMPT \1>>>/ms.exec(request)?.[2];
  const prompt = named ?? /^```\n(.*?)\n```/ms.exec(request)?.[1];
  if (prompt === undefined) throw new Error(`The writer was shown no prompt: ${request}`);
  const edited = rewrite(task, prompt, request);
  if (named === undefined) return `\`\`\`\n${edited}\n\`\`\``;
  return JSON.stringify({ reason: "It follows the feedback.", prompt: edited });
}

export const CRITERION = "sound";

/** Serves the models named `target`, `judge` and `writer`. */
export function scriptedModels(task: ScriptedTask): Respond {
  return ({ body: { model, messages = [] }, text }) => {
    if (model === "writer") return write(task, text);
    if (model === "judge") return JSON.stringify({ criteria: { [CRITERION]: judge(text) } });
    const [system, user] = messages.map(({ content }) => content.trim());
    return answer(task, system, user);
  };
}
