export type PromptFormat = "text" | "prompty" | "dotprompt" | "prompt-yml";

const ENDINGS: [RegExp, PromptFormat][] = [
  [/\.prompty$/i, "prompty"],
  [/\.prompt$/i, "dotprompt"],
  [/\.prompt\.ya?ml$/i, "prompt-yml"],
  [/\.prompt\.(md|txt)$/i, "text"],
];

/** Undefined where the name alone does not make it a prompt. A suite may name any file, as text. */
export function promptFormatOf(name: string): PromptFormat | undefined {
  return ENDINGS.find(([ending]) => ending.test(name))?.[1];
}
