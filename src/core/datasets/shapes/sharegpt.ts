import { readChat } from "./chat";
import type { Shape } from "./shape";

export const shareGpt: Shape = {
  name: "ShareGPT",
  signs: ["conversations"],
  read: (row) => readChat(row, ["conversations"]),
};
