/** The `promptVersion` that new suites get. It stands alone, as the editor needs it before the engine. */
export const LATEST_PROMPTS = 2;
