// How the author hears of this mode, which is never inferred. The editor puts a button beside it.

import { plural } from "../../runs/wording";

export const CHAT_OFFER = "To judge each chat as a whole, set mode: conversation.";

export const CHAT_BUTTON = "Judge Whole Chats";

export function chatsNotice(rows: number): string {
  return `There are several turns in ${plural(rows, "row")}, and only the last reply is judged. ${CHAT_OFFER}`;
}

export function offersChats(message: string): boolean {
  return message.endsWith(CHAT_OFFER);
}
