// The scripted tasks. They are a fixed yardstick: add one if need be, but never edit one to suit a search.
import { seededRandom } from "../../../src/core/stats/random";

/** A kind of row. */
export interface Topic {
  name: string;
  /** How often it comes up, against the other topics' weights. */
  weight: number;
  /** Whether the target mostly fails it until the prompt has a rule for it. */
  faulty: boolean;
  /** The topic that suffers when this one's rule is written too broadly. */
  harms?: string;
}

export interface ScriptedTask {
  name: string;
  /** How many rows each tool gets in all. */
  rows: number;
  topics: Topic[];
}

export interface Row {
  id: string;
  input: string;
}

const sound = (name: string, weight: number): Topic => ({ name, weight, faulty: false });
const faulty = (name: string, weight: number, harms?: string): Topic => ({
  name,
  weight,
  faulty: true,
  harms,
});

const RARE = `refunds invoices vouchers deposits customs warranties repairs recalls
  engraving preorders rentals insurance assembly recycling`.split(/\s+/);

export const TASKS: ScriptedTask[] = [
  {
    name: "A few common faults",
    rows: 150,
    topics: [
      faulty("refunds", 25),
      faulty("invoices", 15),
      faulty("vouchers", 10),
      sound("delivery", 30),
      sound("sizes", 20),
    ],
  },
  {
    name: "Many rare faults",
    rows: 300,
    topics: [...RARE.map((name) => faulty(name, 4)), sound("delivery", 24), sound("sizes", 20)],
  },
  {
    name: "Fixes that harm other rows",
    rows: 120,
    topics: [
      faulty("refunds", 16, "delivery"),
      faulty("invoices", 12, "sizes"),
      faulty("vouchers", 10, "stock"),
      faulty("deposits", 8, "delivery"),
      sound("delivery", 22),
      sound("sizes", 16),
      sound("stock", 16),
    ],
  },
];

/** It prints no variable, so both tools send it as the system message, with the row after it. */
export const FIRST_PROMPT = `You answer the customers of a shop that sells bicycles and their parts.
Read the whole message before you reply, and answer the question that was asked.
Be polite and direct, and write in the language of the customer.
Use the facts in the shop's handbook, and say so when you do not know something.
Never ask for a password or the number of a card.
If a person has to take over, say who will write back and when.
Close with one sentence that tells the customer what happens next.`;

const OPENINGS = ["Hello,", "Good morning,", "Hi there,", "Dear shop,", "Sorry to bother you,"];
const GOODS = ["tandem", "saddle", "helmet", "trailer", "pump", "lamp", "chain", "basket"];

/** `set` names the rows, so that those for searching and those for scoring have none in common. */
export function rowsOf(task: ScriptedTask, seed: number, set: "given" | "fresh", count: number) {
  const random = seededRandom(2 * seed + Number(set === "fresh"));
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const topics = task.topics.flatMap(({ name, weight }) => Array<string>(weight).fill(name));
  return Array.from({ length: count }, (_, index): Row => {
    const id = `${set}-${seed}-${index}`;
    const question = `I bought a ${pick(GOODS)} (order ${id}) and need help with ${pick(topics)}.`;
    return { id, input: `${pick(OPENINGS)} ${question}` };
  });
}
