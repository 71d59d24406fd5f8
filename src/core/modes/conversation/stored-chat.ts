// Reads a dataset's row as a whole chat. Other modes read its earlier calls as text.

import type { ChatMessage, Row, RowContent } from "../../datasets/row";
import { structured } from "../../datasets/shapes/reading/literal";
import { readTurns, type Turn } from "../../datasets/shapes/reading/messages";
import { readSteps, stepsOf } from "../../datasets/shapes/reading/steps";
import { LISTED_STEPS } from "../../datasets/shapes/reading/transcript";
import { follow, isTextList, member } from "../../datasets/shapes/reading/values";
import type { HeldImage } from "../../images/image";
import { withoutStepsInInput } from "../../judging/step-blocks";
import { inputMessages, messagesOf, replyOf, speakerOf, withMessages } from "./turns";

interface Part {
  message: ChatMessage;
  turn: Turn | undefined;
}

export function storedChat(row: Row): RowContent {
  const listed = listedChat(row);
  if (listed) return listed;
  const { stepsInInput, ...content } = withoutStepsInInput(row.content);
  // Messages that were read as steps leave only their images to be placed.
  const ofSteps = inputMessages(row.content).slice(inputMessages(content).length);
  const images = ofSteps.flatMap((message) => message.images ?? []);
  const lastReply = messagesOf({ output: content.output, steps: content.steps }).map((reply) =>
    withImagesLast(reply, images),
  );
  return withMessages(content, [...earlierTurns({ ...row, content }), ...lastReply]);
}

/** All that the assistant did between two of the user's turns is one turn. */
function earlierTurns({ content, turns: written = [] }: Row): ChatMessage[] {
  const messages: ChatMessage[] = [];
  let parts: Part[] = [];
  function endReply(): void {
    if (parts.length > 0) messages.push(joinReply(parts));
    parts = [];
  }

  for (const [index, message] of inputMessages(content).entries()) {
    const { role, content: text } = message;
    const [turn] = readTurns([written[index] ?? { role, content: text }]) ?? [];
    if (speakerOf(message) === "assistant") {
      parts.push({ message, turn });
    } else if (turn?.results.length) {
      // Anthropic's users may speak in the message that holds the results.
      parts.push({ message: { role: "tool", content: "" }, turn: { ...turn, text: "" } });
      endReply();
      messages.push(withImagesLast({ role, content: turn.text }, message.images));
    } else {
      endReply();
      messages.push(message);
    }
  }
  endReply();
  return messages;
}

function joinReply(parts: Part[]): ChatMessage {
  const last = parts.at(-1);
  const answer = last?.message.role === "assistant" && !last.turn?.calls.length ? last : undefined;
  const before = answer ? parts.slice(0, -1) : parts;
  const steps = [
    ...stepsOf(before.flatMap(({ turn }) => turn ?? [])),
    ...parts.flatMap(({ turn }) => readSteps(member(turn?.source, ...LISTED_STEPS) ?? [])),
  ];
  return withImagesLast(
    { ...answer?.message, ...replyOf(answer?.message.content, steps) },
    before.flatMap(({ message }) => message.images ?? []),
  );
}

/** A step is text alone, so the images of a tool's result follow the turn's words. */
function withImagesLast(message: ChatMessage, images: HeldImage[] = []): ChatMessage {
  if (images.length === 0) return message;
  const moved = images.map((image) => ({ ...image, at: message.content.length }));
  return { ...message, images: [...(message.images ?? []), ...moved] };
}

/** The user's turns as a list of texts, as MT-Bench has them, with any replies in a list of their own. */
function listedChat(row: Row): RowContent | undefined {
  const asked = listAt(row, "input");
  if (!asked) return undefined;
  const replies = listAt(row, "output") ?? [row.content.output];
  const messages = asked.flatMap((content, index) => [
    { role: "user", content },
    ...messagesOf({ output: replies[index] }),
  ]);
  const preamble = inputMessages(row.content).slice(0, -1);
  const reference = listAt(row, "reference")?.at(-1) ?? row.content.reference;
  return withMessages({ ...row.content, reference }, [...preamble, ...messages]);
}

/** The list of which a field was read as the first text. */
function listAt(
  { fields, mapping }: Row,
  field: keyof Row["mapping"]["fields"],
): string[] | undefined {
  const path = mapping.fields[field]?.split(" + ").find((one) => one.endsWith("[0]"));
  if (path === undefined || mapping.shape !== "MT-Bench") return undefined;
  const list = structured(follow(fields, path.slice(0, -"[0]".length))?.value);
  return isTextList(list) ? list : undefined;
}
