import { createRequire } from "node:module";
import type * as Library from "../../../src/library/public";
import { pairScores, scores } from "../../harness/model-server";
import { builtFile } from "../../harness/project";

export const LIBRARY_FILE = builtFile("dist/library.cjs", "build");

/** The library as a program gets it. */
export const library: typeof Library = createRequire(import.meta.url)(LIBRARY_FILE);

/** Registers a judge that gives 9 to an answer with "good" in it and 2 to any other. */
export function registerJudge(name: string, version: string | number = 1) {
  const seen = { calls: 0 };
  library.registerProvider({
    name,
    version,
    complete({ messages }) {
      seen.calls++;
      const text = messages.at(-1).content;
      const mark = (block: string) =>
        new RegExp(`<<<${block} \\w+>>>\n.*good`).test(text) ? 9 : 2;
      const asked = { criteria: ["helpfulness"] };
      return text.includes("<<<ANSWER B")
        ? pairScores(asked, mark("ANSWER A"), mark("ANSWER B"))
        : scores(asked, mark("ANSWER"));
    },
  });
  return seen;
}

export function rowsOf(count: number, output: string) {
  return Array.from({ length: count }, (_, n) => ({ id: `r${n}`, input: `Question ${n}`, output }));
}

export async function judgeAll(...call: Parameters<typeof Library.evaluateDataset>) {
  const events: Library.RunEvent[] = [];
  for await (const event of library.evaluateDataset(...call)) events.push(event);
  const rows = events.flatMap((event) => (event.type === "row" ? event.row : []));
  const runs = events.flatMap((event) => (event.type === "end" ? event.run : []));
  return { events, rows: rows.sort((a, b) => a.line - b.line), runs, run: runs[0] };
}
