// What activation must not load of the panel. Reach it through `import()` alone.

export { pageMessageSchema, savedRunSchema } from "../../protocol/messages";
export { PromptFeed } from "./prompt-feed";
export { replyTo } from "./reply";
export { RunFeed } from "./run-feed";
