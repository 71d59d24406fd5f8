// What an author may do to a dataset and its prompts, and what the screen must then say. It shares
// no code with the product: a row is two numbers, and its score follows from them.
import { seededRandom } from "../../src/core/stats/random";
import { type Respond, scores } from "./model-server";

/** Rows have no ids, and several answer one question. Question 0 is a line that cannot be parsed. */
interface Row {
  question: number;
  answer: number;
}

/** A null score is an error. */
interface Verdict extends Row {
  score: number | null;
}

interface Run {
  tone: number;
  /** Equal for runs of the same rows. */
  version: string;
  verdicts: Verdict[];
}

/** A prompt, with its last run. */
interface Line {
  file: string;
  tone: number;
  run?: Run;
  /** Newest first. */
  earlier?: Run[];
}

export interface Expected {
  /** For each row, in the file's order: "7.0", "Error", "Stale" or "Not judged". */
  lenses: string[];
  /** The same content may stand on several lines, and any of them may hold its verdict. */
  contents: string[];
  /** The verdicts that count, each as "question: score", sorted. */
  counted: string[];
  mean: string | undefined;
  coverage: string;
  errors: number;
  isOutdated: boolean;
  /** The mean change against the base. Absent where rows could pair in two ways, or none does. */
  change?: number;
}

export interface Step {
  action: string;
  /** The row that is re-judged. */
  row?: number;
  /** The prompt that is saved, or looked at. */
  prompt: string;
  dataset: string;
  /** The dataset's text in the editor. */
  text: string;
  /** The other files, as they are on disk. */
  files: Record<string, string>;
  /** The judge refuses the rows with this answer. */
  refused: number | undefined;
  expected: Expected;
}

const BROKEN = { question: 0, answer: 0 };
const MOST_ROWS = 7;
const scoreOf = ({ question, answer }: Row, tone: number) => 1 + ((question + answer) % 6) + tone;
const isSame = (one: Row, other: Row) =>
  one.question === other.question && one.answer === other.answer;

/** The judge and the target, which read a row's numbers back from the request. */
export function respondAs(refused: () => number | undefined): Respond {
  return (request) => {
    if (request.url.endsWith("/models")) return { body: { data: [] } };
    const [question, answer, tone] = ["Question", "Answer", "Tone"].map((word) =>
      Number(new RegExp(`${word} (\\d+)`).exec(request.text)?.[1] ?? 0),
    );
    if (request.body.model === "writer") return `Tone ${tone}. Answer ${answer}.`;
    if (answer === refused()) return { status: 400, body: { error: { message: "Refused." } } };
    return scores(request, scoreOf({ question, answer }, tone));
  };
}

/** Pairs rows with verdicts: those of the same content first, then what is left of each question. */
function pair(rows: Row[], verdicts: Verdict[]) {
  const gone = [...verdicts];
  const take = (test) => (gone.some(test) ? gone.splice(gone.findIndex(test), 1)[0] : undefined);
  const exact = rows.map((row) => take((verdict) => isSame(verdict, row)));
  const isClear = rows.every(({ question }, at) => {
    const left = gone.filter((verdict) => verdict.question === question).length;
    const open = rows.filter((row, other) => !exact[other] && row.question === question).length;
    const twins = verdicts.filter((verdict) => isSame(verdict, rows[at]));
    return left * open <= 1 && twins.every(({ score }) => score === twins[0].score);
  });
  const paired = rows.map(
    (row, at) => exact[at] ?? take(({ question }) => question === row.question),
  );
  return { paired, gone, isClear };
}

function hasFailed({ verdicts }: Run) {
  const errors = verdicts.filter(({ score }) => score === null).length;
  return errors === verdicts.length || errors > Math.max(1, verdicts.length / 4);
}

/** Against the last run of another prompt or other rows that has not failed. */
function changeOf(counted: Verdict[], { run, earlier = [] }: Line): number | undefined {
  const base = earlier.find(
    (one) => (one.tone !== run.tone || one.version !== run.version) && !hasFailed(one),
  );
  const { paired = [], isClear } = base ? pair(counted, base.verdicts) : {};
  const moves = paired.flatMap((old, at) =>
    old?.score && counted[at].score ? counted[at].score - old.score : [],
  );
  if (!isClear || moves.length === 0) return undefined;
  return moves.reduce((total, move) => total + move, 0) / moves.length;
}

class World {
  rows: Row[] = [1, 1, 2, 3].map((question, at) => ({ question, answer: at + 1 }));
  saved = [...this.rows];
  dataset = "rows.jsonl";
  lines: Line[] = [{ file: "first.prompt.md", tone: 0 }];
  line = this.lines[0];
  refused: number | undefined;
  private readonly cached = new Set<string>();

  constructor(readonly hasTarget: boolean) {}

  get isOutdated() {
    return this.line.run.tone !== this.line.tone;
  }

  judge(row: Row, tone: number): Verdict {
    const key = JSON.stringify([row.question, row.answer, tone]);
    if (row.question !== 0 && row.answer !== this.refused) this.cached.add(key);
    return { ...row, score: this.cached.has(key) ? scoreOf(row, tone) : null };
  }

  runAll() {
    // Order counts only among the dataset's own answers to one question, as it gives them their ids.
    const version = JSON.stringify(
      this.rows.toSorted(
        (one, other) =>
          one.question - other.question || (this.hasTarget ? one.answer - other.answer : 0),
      ),
    );
    for (const line of this.lines) {
      const { tone } = line;
      if (line.run) line.earlier = [line.run, ...(line.earlier ?? [])];
      line.run = {
        tone,
        version,
        verdicts: this.rows.map((row) => this.judge(row, tone)),
      };
    }
  }

  /** Judges some rows again. The verdicts of rows that are gone leave the run with that. */
  amend(isChosen: (at: number) => boolean) {
    const { run, tone } = this.line;
    const { paired } = pair(this.rows, run.verdicts);
    run.verdicts = this.rows.flatMap((row, at) =>
      isChosen(at) ? this.judge(row, tone) : (paired[at] ?? []),
    );
  }

  expected(): Expected {
    const { paired } = pair(this.rows, this.line.run.verdicts);
    const counted = paired.filter(Boolean);
    const scored = counted.filter(({ score }) => score !== null);
    const sum = scored.reduce((total, { score }) => total + score, 0);
    return {
      lenses: paired.map((verdict, at) => {
        if (!verdict) return "Not judged";
        if (this.isOutdated || !isSame(verdict, this.rows[at])) return "Stale";
        return verdict.score?.toFixed(1) ?? "Error";
      }),
      contents: this.rows.map(({ question, answer }) => `${question}/${answer}`),
      counted: counted.map(({ question, score }) => `${question}: ${score}`).sort(),
      mean: scored.length > 0 ? (sum / scored.length).toFixed(1) : undefined,
      coverage: `${scored.length} of ${counted.length} scored`,
      errors: counted.length - scored.length,
      isOutdated: this.isOutdated,
      change: changeOf(counted, this.line),
    };
  }

  text() {
    const field = this.hasTarget ? "hint" : "output";
    const lineOf = ({ question, answer }: Row) =>
      question === 0
        ? '{"input": "Question 0?", "out'
        : JSON.stringify({ input: `Question ${question}?`, [field]: `Answer ${answer}.` });
    return this.rows.map((row) => `${lineOf(row)}\n`).join("");
  }

  files() {
    if (!this.hasTarget) return {};
    return Object.fromEntries(
      this.lines.map(({ file, tone }) => [file, `Tone ${tone}. {{input}} {{hint}}\n`]),
    );
  }
}

type Pick = (below: number) => number;
/** It gives false if it cannot be done now, or the row that it was done to. */
type Action = (world: World, pick: Pick) => boolean | number;

/** Changes the rows, unless two readings of the change would be equally right. */
function changing(change: (rows: Row[], pick: Pick, world: World) => Row[] | false): Action {
  return (world, pick) => {
    const rows = change(world.rows, pick, world);
    if (!rows || rows.length < 2 || rows.length > MOST_ROWS) return false;
    const sound = rows.filter(({ question }) => question !== 0);
    if (rows.length - sound.length > 1 || sound.length < 2) return false;
    if (!world.lines.every(({ run }) => !run || pair(rows, run.verdicts).isClear)) return false;
    world.rows = rows;
    return true;
  };
}

const anyRow = (pick: Pick): Row => ({ question: 1 + pick(4), answer: 1 + pick(5) });

const ACTIONS: Record<string, Action> = {
  edit: changing((rows, pick) => {
    const at = pick(rows.length);
    return rows[at].question !== 0 && rows.with(at, { ...rows[at], answer: 1 + pick(5) });
  }),
  retype: changing((rows, pick) => rows.with(pick(rows.length), anyRow(pick))),
  insert: changing((rows, pick) => rows.toSpliced(pick(rows.length), 0, anyRow(pick))),
  delete: changing((rows, pick) => rows.toSpliced(pick(rows.length), 1)),
  duplicate: changing((rows, pick) =>
    rows.toSpliced(pick(rows.length), 0, rows[pick(rows.length)]),
  ),
  reorder: changing((rows, pick) => {
    const at = pick(rows.length);
    return rows.toSpliced(at, 1).toSpliced(pick(rows.length), 0, rows[at]);
  }),
  break: changing((rows, pick) => rows.with(pick(rows.length), BROKEN)),
  repair: changing(
    (rows, pick) => rows.includes(BROKEN) && rows.with(rows.indexOf(BROKEN), anyRow(pick)),
  ),
  close: changing((_rows, _pick, world) => world.saved),
  reload: changing((_rows, _pick, world) => world.saved),
  "save dataset"(world) {
    world.saved = world.rows;
    return true;
  },
  failure(world, pick) {
    world.refused = world.refused === undefined ? 1 + pick(5) : undefined;
    return true;
  },
  evaluate(world) {
    world.runAll();
    return true;
  },
  "re-judge"(world, pick) {
    const at = pick(world.rows.length);
    const { lenses, contents } = world.expected();
    const isClear = lenses.every(
      (lens, other) => contents[other] !== contents[at] || lens === lenses[at],
    );
    if (world.isOutdated || world.rows[at] === BROKEN || !isClear) return false;
    world.amend((other) => other === at);
    return at;
  },
  retry(world) {
    const { paired, gone } = pair(world.rows, world.line.run.verdicts);
    const isRepaired = gone.some(({ score }) => score === null);
    const isChosen = (at: number) => (paired[at] ? paired[at].score === null : isRepaired);
    if (world.isOutdated || !paired.some((_, at) => isChosen(at))) return false;
    world.amend(isChosen);
    return true;
  },
  "edit prompt"(world, pick) {
    if (!world.hasTarget) return false;
    const { line } = world;
    const tone = pick(5);
    // That undo brings back an earlier run, which has a test of its own.
    const isUndo = tone !== line.run.tone && line.earlier?.some((one) => one.tone === tone);
    if (isUndo) return false;
    line.tone = tone;
    return true;
  },
  save(world, pick) {
    const tone = pick(5);
    if (!world.hasTarget || tone === world.line.run.tone) return false;
    world.line.tone = tone;
    world.runAll();
    return true;
  },
  rename(world, pick) {
    if (world.hasTarget && pick(2) === 0) world.line.file = `new-${world.line.file}`;
    else world.dataset = `new-${world.dataset}`;
    return true;
  },
  "add variant"(world, pick) {
    if (!world.hasTarget || world.lines.length > 1) return false;
    world.lines.push({ file: "second.prompt.md", tone: pick(5) });
    return true;
  },
  "show variant"(world) {
    const other = world.lines.find((line) => line !== world.line && line.run);
    world.line = other ?? world.line;
    return other !== undefined;
  },
};

/** A random sequence that starts with an evaluation. */
export function stepsFor(
  seed: number,
  length: number,
  { hasTarget = false, without = [] } = {},
): Step[] {
  const random = seededRandom(seed);
  const pick = (below: number) => Math.floor(random() * below);
  const names = [...Object.keys(ACTIONS), "re-judge", "re-judge", "retry"].filter(
    (name) => !without.includes(name),
  );
  const world = new World(hasTarget);
  const steps: Step[] = [];
  for (let action = "evaluate"; steps.length < length; action = names[pick(names.length)]) {
    const step = take(world, action, pick);
    if (step) steps.push(step);
  }
  return steps;
}

/** A given sequence. Each action has the numbers that it would otherwise draw. */
export function stepsOf(script: [string, ...number[]][], { hasTarget = false } = {}): Step[] {
  const world = new World(hasTarget);
  return [["evaluate"] as const, ...script].map(([action, ...picks]) => {
    const step = take(world, action, () => picks.shift());
    if (!step) throw new Error(`"${action}" cannot be done there.`);
    return step;
  });
}

function take(world: World, action: string, pick: Pick): Step | undefined {
  const done = ACTIONS[action](world, pick);
  if (done === false) return undefined;
  const { dataset, refused, line } = world;
  const row = done === true ? undefined : done;
  const [text, files, expected] = [world.text(), world.files(), world.expected()];
  return { action, row, prompt: line.file, dataset, text, files, refused, expected };
}

/** Lenses in a form that does not depend on which of two equal rows holds a verdict. */
export function byContent(lenses: string[], { contents }: Expected): string[] {
  return lenses.map((lens, at) => `${contents[at]} ${lens}`).sort();
}
