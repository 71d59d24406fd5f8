/**
 * The models that messages, help, docs and examples suggest. Choose ones with no announced end,
 * which take tools and images on the provider's usual route. A test finds every other name.
 */
export const EXAMPLE_MODELS = {
  openai: "gpt-5.4-mini",
  anthropic: "claude-haiku-5-5",
  bedrock: "global.anthropic.claude-haiku-5-5",
  gemini: "gemini-3.8-flash",
  groq: "openai/gpt-oss-120b",
  ollama: "llama3.2",
} as const;

export const EXAMPLE_MODEL = `openai:${EXAMPLE_MODELS.openai}`;
export const EXAMPLE_LOCAL_MODEL = `ollama:${EXAMPLE_MODELS.ollama}`;
export const EXAMPLE_EMBEDDINGS = "openai:text-embedding-3-small";

/** Not a suggestion: promptfoo's default, which the thresholds in its configs were chosen for. */
export const PROMPTFOO_EMBEDDINGS = "openai:embedding:text-embedding-3-large";
