import { calling, type Respond, scores } from "./model-server";

const find = (title: string) => calling([["find_book", { title }]]);
const hours = (...branches: string[]) =>
  calling(branches.map((branch) => ["opening_hours", { branch }]));

/** The calls for each row of the tools example, reply by reply. It never retries for Dracula. */
const CALLS = {
  harbour: [hours("harbour")],
  Monday: [hours("harbour", "central")],
  Middlemarch: [find("Middlemarch"), calling([["reserve_book", { id: "B-204" }]])],
  Persuasion: [find("Persuasion")],
  Almanac: [find("The Clockmaker's Almanac")],
  Dracula: [find("Dracula")],
};

/** A scripted target for the tools example, which repeats its last result, and a judge. */
export const libraryDesk: Respond = (request) => {
  if (request.url.endsWith("/models")) return { body: { data: [] } };
  const { model, messages } = request.body;
  if (model === "judge") return scores(request, 9, "The calls fit the request.");
  const [, calls = []] =
    Object.entries(CALLS).find(([word]) => messages[1].content.includes(word)) ?? [];
  const step = messages.filter(({ role }) => role === "assistant").length;
  return calls[step] ?? `<think>I have what I need.</think>${messages.at(-1).content}`;
};
