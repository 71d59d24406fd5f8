import { asText } from "../json";
import type { ParsedTemplate } from "./template";

const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;

/** The file's name tells its format. */
export function parseTemplate(_name: string, text: string): Promise<ParsedTemplate> {
  const names = Array.from(text.matchAll(VARIABLE), ([, name = ""]) => name);
  return Promise.resolve({
    problems: [],
    template: {
      variables: text.split("\n").flatMap((line, index) =>
        Array.from(line.matchAll(VARIABLE), ({ 0: tag, 1: name = "", index: start }) => {
          const column = start + tag.indexOf(name) + 1;
          const place = { line: index + 1, column, endColumn: column + name.length };
          return { name, ...place, need: "required" as const };
        }),
      ),
      render(variables) {
        const missing = names.find((name) => !Object.hasOwn(variables, name));
        if (missing !== undefined) return { fault: { message: `has no "${missing}".` } };
        const content = text.replace(VARIABLE, (_all, name: string) => asText(variables[name]));
        return { messages: [{ role: "user", content }] };
      },
    },
  });
}
