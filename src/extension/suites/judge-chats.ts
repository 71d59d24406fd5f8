import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { keepInSuite } from "./create-suite";

/** Takes up the offer to judge whole chats: names that mode in the suite, and runs again. */
export async function judgeChats(dataset: Dataset, run: () => Promise<void>): Promise<void> {
  const { CHAT_MODE } = await loadEngine();
  const { suite, saved } = await keepInSuite(dataset, { mode: CHAT_MODE.name });
  const unsaved = saved ? "" : ", among your unsaved edits. Save it to keep that";
  showInfo(`${nameOf(suite)} now has mode: ${CHAT_MODE.name}${unsaved}.`, {
    Open: () => revealLine(suite, 1, false),
  });
  await run();
}
