import * as vscode from "vscode";
import { UserError } from "../../core/errors";

export interface ListedModel {
  /** What follows `vscode:` in a judge's name. */
  id: string;
  chat: vscode.LanguageModelChat;
}

/** The language models that other extensions provide. Listing them asks for no consent. */
export async function listEditorModels(): Promise<ListedModel[]> {
  const chats = await vscode.lm.selectChatModels();
  return chats.map((chat) => {
    const isShared = chats.some((other) => other !== chat && other.id === chat.id);
    return { id: isShared ? fullId(chat) : chat.id, chat };
  });
}

export async function findEditorModel(wanted: string): Promise<vscode.LanguageModelChat> {
  const listed = await listEditorModels();
  const found = listed.find(({ id, chat }) => wanted === id || wanted === fullId(chat));
  if (found) return found.chat;
  const advice =
    listed.length === 0
      ? "Install or sign in to an extension that provides one, or choose another judge."
      : `It has ${listed.map(({ id }) => `vscode:${id}`).join(", ")}.`;
  throw new UserError(`The editor has no language model "${wanted}". ${advice}`);
}

function fullId({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}
