// A request as the editor's language model API takes it, and its reply as ours.

import * as vscode from "vscode";
import { isObject } from "../../core/json";
import { CallError } from "../../core/models/call-error";
import {
  argumentsOf,
  hasImages,
  imageError,
  partsOf,
  requireImagesIn,
  requireInline,
  systemTexts,
} from "../../core/models/message-parts";
import type { Message, ModelRequest, ToolCall } from "../../core/models/model";

/** What editors have beyond the oldest API that is supported. */
interface LaterApi {
  LanguageModelDataPart?: { image?(data: Uint8Array, mediaType: string): unknown };
  LanguageModelThinkingPart?: new () => { value: string | string[] };
}

interface LaterChat extends vscode.LanguageModelChat {
  capabilities?: { supportsImageToText?: boolean; supportsToolCalling?: boolean };
}

const { LanguageModelDataPart: DataPart, LanguageModelThinkingPart: ThinkingPart } =
  vscode as LaterApi;

/** A vendor may drop what its model does not take, and answer anyway. */
export function requireSupport(
  { capabilities }: LaterChat,
  { messages, tools }: ModelRequest,
  name: string,
): void {
  if (tools?.length && capabilities?.supportsToolCalling === false) {
    throw new CallError("tools", "fail-row", `${name} takes no tools. Use a model that does.`);
  }
  if (!hasImages(messages)) return;
  if (!DataPart?.image) {
    throw imageError(
      `This version of the editor cannot send images to ${name}. Update it, or use a model with an API.`,
    );
  }
  if (capabilities?.supportsImageToText === false) {
    throw imageError(`${name} takes no images. Use a model that does.`);
  }
  requireImagesIn(["user"], messages, name);
}

/** There is no system role and no schema mode, so both go into a first user message. */
export function chatMessages(
  { messages, schema }: ModelRequest,
  name: string,
): vscode.LanguageModelChatMessage[] {
  const rules = [
    ...systemTexts(messages),
    ...(schema ? [`Your reply must fit this JSON Schema:\n${JSON.stringify(schema)}`] : []),
  ];
  const turns = rules.length > 0 ? [vscode.LanguageModelChatMessage.User(rules.join("\n\n"))] : [];
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  messages.forEach((message, index) => {
    const { role } = message;
    if (role === "system") return;
    const parts = chatParts(message, name);
    // The results of one turn's calls must come in one message.
    if (role === "tool" && messages[index - 1]?.role === "tool")
      turns.at(-1)?.content.push(...parts);
    else
      turns.push(
        new vscode.LanguageModelChatMessage(role === "assistant" ? Assistant : User, parts),
      );
  });
  return turns;
}

type Part = vscode.LanguageModelChatMessage["content"][number];

function chatParts(message: Message, name: string): Part[] {
  const { role, content, images, toolCalls = [], toolCallId = "" } = message;
  const text = [new vscode.LanguageModelTextPart(content)];
  if (role === "tool") return [new vscode.LanguageModelToolResultPart(toolCallId, text)];
  if (!images?.length && toolCalls.length === 0) return text;
  return [
    ...partsOf(message).map((part) => {
      if (typeof part === "string") return new vscode.LanguageModelTextPart(part);
      const { base64, mediaType } = requireInline(part, name);
      return DataPart?.image?.(Buffer.from(base64, "base64"), mediaType) as Part;
    }),
    ...toolCalls.map(
      (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, argumentsOf(call)),
    ),
  ];
}

export function chatTools({
  tools = [],
  toolChoice,
}: ModelRequest): vscode.LanguageModelChatTool[] {
  // The editor can require a call, but not name its tool.
  const offered = tools.filter(
    ({ name }) => typeof toolChoice !== "object" || toolChoice.name === name,
  );
  return offered.map(({ name, description = "", parameters }) => ({
    name,
    description,
    inputSchema: parameters,
  }));
}

export interface StreamedReply {
  text: string;
  thinking: string;
  toolCalls: ToolCall[];
}

export function addPart(reply: StreamedReply, part: unknown): void {
  if (part instanceof vscode.LanguageModelTextPart) {
    reply.text += part.value;
  } else if (part instanceof vscode.LanguageModelToolCallPart) {
    const input = JSON.stringify(isObject(part.input) ? part.input : {});
    reply.toolCalls.push({ id: part.callId, name: part.name, arguments: input });
  } else if (ThinkingPart && part instanceof ThinkingPart) {
    reply.thinking += [part.value].flat().join("");
  }
}
