import { UserError } from "../core/errors";
import type { Provider } from "./provider";

/** The editor makes these models itself, so whoever comes here is outside it. */
export const vscode: Provider = {
  title: "The editor's language models",
  create({ name }) {
    throw new UserError(
      `${name} exists only inside the editor. Use a judge with an API, such as ollama:llama3.2 or openai:gpt-5-mini.`,
    );
  },
};
