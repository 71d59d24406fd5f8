import { scores } from "../../harness/model-server";
import { useProjects } from "../targets/support";

/** A PNG by its first bytes, which is all that is looked at. */
export const png = (rest: string) =>
  Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.from(rest)]);
export const dataUrl = (bytes: Buffer) => `data:image/png;base64,${bytes.toString("base64")}`;
export const RED = png("a red picture");
export const BLUE = png("a blue picture");

export const text = (words: string) => ({ type: "text", text: words });
export const image = (url: string) => ({ type: "image_url", image_url: { url } });
export const asking = (...content: unknown[]) => [{ role: "user", content }];

export function useEyes() {
  const bench = useProjects();
  beforeEach(() => {
    bench.server.respond = (request) =>
      request.body.model === "eye" ? "Red." : scores(request, 8);
  });
  return {
    bench,
    target: () => ({ model: "openai-compatible:eye", baseUrl: bench.server.baseUrl }),
    /** The last message of each request to a model. */
    sentTo: (model: string): unknown[][] =>
      bench.server.requests
        .filter(({ body }) => body.model === model)
        .map(({ body }) => body.messages.at(-1).content as never),
  };
}

export const urlsIn = (content) =>
  [content].flat().flatMap((part) => part.image_url?.url ?? []) as string[];
export const wordsIn = (content) =>
  [content]
    .flat()
    .map((part) => (part.image_url ? "<IMAGE>" : (part.text ?? part)))
    .join("");
