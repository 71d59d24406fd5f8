// What activation must not load of the panel. Reach it through `import()` alone.

export { pageMessageSchema, savedRunSchema } from "../../protocol/messages";
export { replyTo } from "./reply";
export { RunFeed } from "./run-feed";
