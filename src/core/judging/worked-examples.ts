import { inputText, type RowContent } from "../datasets/row";
import type { CommonSettings, WorkedExample } from "./settings";

function plain(text: string): string {
  return text.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** The examples to show beside a row. One with the row's own input would give its verdict away. */
export function examplesFor(
  row: RowContent,
  { examples = [], showPrompt }: CommonSettings,
): WorkedExample[] {
  if (examples.length === 0) return examples;
  const whole = plain(inputText(row));
  const messages = Array.isArray(row.input) ? row.input : [];
  const turns = messages.filter(({ role }) => role === "user").map(({ content }) => content);
  const others = [...turns, row.chat?.scenario ?? "", row.ownInput ?? ""];
  const inputs = new Set([whole, ...others.map(plain)]);
  // A chat that is played again keeps its opening, and differs from the first reply on.
  const opening = row.chat && turns[0] !== undefined ? plain(`user: ${turns[0]}`) : undefined;
  return examples.filter((example) => {
    const input = plain(example.input);
    if (opening !== undefined && input.includes(opening)) return false;
    // The judge is then shown the rendered prompt, which holds the row's input somewhere.
    return showPrompt ? !whole.includes(input) && !inputs.has(input) : !inputs.has(input);
  });
}

const WINNERS = { a: "Answer A is better.", b: "Answer B is better.", tie: "It is a tie." };

function verdictText({ verdict, reason }: WorkedExample, { scale }: CommonSettings): string {
  const words = { ...WINNERS, pass: "It passes.", fail: "It fails." };
  const said =
    typeof verdict === "number"
      ? `It scores ${verdict} on a scale from ${scale.min} to ${scale.max}.`
      : words[verdict];
  return reason === undefined ? said : `${said}\n${reason}`;
}

export function exampleBlocks(
  examples: WorkedExample[],
  settings: CommonSettings,
): [name: string, text: string][] {
  return examples.flatMap((example, index) => {
    const parts: [string, string | undefined][] = [
      ["INPUT", example.input],
      ["CONTEXT", example.contexts?.join("\n\n")],
      ["REFERENCE", example.reference],
      ["ANSWER", example.output],
      ["ANSWER A", example.output_a],
      ["ANSWER B", example.output_b],
      ["VERDICT", verdictText(example, settings)],
    ];
    return parts.flatMap(([name, text]): [string, string][] =>
      text === undefined ? [] : [[`EXAMPLE ${index + 1} ${name}`, text]],
    );
  });
}
