// A chat is held as any row is: its last reply in `steps` and `output`, and all before that in `input`.

import type { ChatMessage, RowContent, Step } from "../../datasets/row";
import { withImagesNamed } from "../../images/image";

export type Speaker = "system" | "user" | "assistant";

export interface ChatTurn {
  speaker: Speaker;
  /** From 1. A system message has none. */
  number?: number;
  /** Absent where the assistant called tools and said nothing after them. */
  said?: ChatMessage;
  steps: Step[];
}

/** A role that no API knows, such as "customer", is a user's. */
export function speakerOf({ role }: ChatMessage): Speaker {
  if (role === "system" || role === "developer") return "system";
  return role === "assistant" || role === "tool" ? "assistant" : "user";
}

export function inputMessages({ input = [] }: RowContent): ChatMessage[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : input;
}

export function messagesOf(content: RowContent): ChatMessage[] {
  const { output, steps } = content;
  const earlier = inputMessages(content);
  if (output === undefined && !steps?.length) return earlier;
  return [...earlier, replyOf(output, steps)];
}

export function replyOf(output = "", steps: Step[] = []): ChatMessage {
  return { role: "assistant", content: output, ...(steps.length > 0 && { steps }) };
}

/** The row with these messages as its chat. */
export function withMessages(content: RowContent, messages: ChatMessage[]): RowContent {
  const { output, steps, chat = {}, ...rest } = content;
  const last = messages.at(-1);
  // An output is text alone.
  if (last?.role !== "assistant" || last.images) return { ...rest, input: messages, chat };
  return {
    ...rest,
    input: messages.slice(0, -1),
    ...(last.steps && { steps: last.steps }),
    ...(hasWords(last) && { output: last.content }),
    chat,
  };
}

function hasWords({ content, images, steps }: ChatMessage): boolean {
  return content !== "" || images !== undefined || steps === undefined;
}

export function turnsOf(content: RowContent): ChatTurn[] {
  let count = 0;
  return messagesOf(content).map((message) => {
    const speaker = speakerOf(message);
    return {
      speaker,
      number: speaker === "system" ? undefined : ++count,
      said: hasWords(message) ? message : undefined,
      steps: message.steps ?? [],
    };
  });
}

/** What the assistant said to the user, turn by turn. */
export function repliesIn(content: RowContent): string[] {
  return turnsOf(content).flatMap(({ speaker, said }) =>
    speaker === "assistant" && said ? said.content : [],
  );
}

/** All that the user could read from the assistant, including its words before a call. */
export function allSaid(content: RowContent): string {
  return turnsOf(content)
    .filter(({ speaker }) => speaker === "assistant")
    .flatMap(({ steps, said }) => [...steps.map(({ text }) => text), said?.content])
    .filter((text) => text !== undefined)
    .join("\n\n");
}

export function holdsSeveralTurns({ input }: RowContent): boolean {
  return Array.isArray(input) && input.filter(({ role }) => role === "user").length > 1;
}

/** For places that show one text. */
export function chatText(content: RowContent): string {
  return turnsOf(content)
    .filter(({ speaker }) => speaker !== "system")
    .map((turn) => `${turn.speaker}: ${turnText(turn)}`)
    .join("\n\n");
}

/** A turn's calls, and then its words. */
export function turnText({ said, steps }: Pick<ChatTurn, "said" | "steps">): string {
  const before = steps.flatMap(({ text, tool, arguments: given = "" }) =>
    tool === undefined ? (text ?? []) : `[${tool} ${given}]`,
  );
  return [...before, ...(said ? [withImagesNamed(said)] : [])].join("\n");
}
