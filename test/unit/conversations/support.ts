import type { JudgeRequest } from "../../harness/model-server";

export const user = (content: unknown) => ({ role: "user", content });
export const assistant = (content: unknown) => ({ role: "assistant", content });

/** The fenced blocks of a request, as pairs of a name and a text. */
export function blocksOf({ body }: JudgeRequest): string[][] {
  const text = body.messages[1].content;
  const [, token] = /^<<<.* (\w{12})>>>/.exec(text);
  const block = new RegExp(`<<<(.+) ${token}>>>\\n([^]*?)\\n<<<END \\1 ${token}>>>`, "g");
  return [...text.matchAll(block)].map(([, name, said]) => [name, said]);
}
