import { plural } from "../runs/wording";
import type { Suite } from "../suite/schema";
import { awaitingOutput } from "./generation";
import type { RowUse, TextPart } from "./row-use";

type Part = TextPart | "image";

/** What decides how much of a row the judge sees. */
export type Judging = Pick<Suite, "judge" | "showPrompt">;

const WORDING: Record<Part, { what: string; fix: string }> = {
  question: { what: "the question", fix: "Add {{input}} to the prompt." },
  history: { what: "the earlier turns", fix: "Put them in the prompt, or set showPrompt: true." },
  system: {
    what: "the row's own system message",
    fix: "Put it in the prompt, or set showPrompt: true.",
  },
  image: { what: "an image", fix: "Put it in the prompt, or set showPrompt: true." },
  contexts: { what: "the contexts", fix: "If it needs them, put {{contexts}} in a prompt." },
};

/** Counts the rows of which a model is judged on more than it was sent. */
export class UnsentParts {
  private readonly found = new Map<Part, { rows: number; firstLine: number }>();
  private readonly hasJudge: boolean;
  private readonly parts: Part[];

  constructor({ judge, showPrompt }: Judging, parts = Object.keys(WORDING) as Part[]) {
    this.hasJudge = (typeof judge === "object" ? judge.model : judge) !== "none";
    this.parts = parts.filter((part) => {
      // Checks and metrics, too, score an answer to the question.
      if (!this.hasJudge) return part === "question";
      return !showPrompt || part === "contexts";
    });
  }

  add(use: RowUse): void {
    const { row, messages, leavesTurn } = use;
    for (const part of this.parts) {
      if (leavesTurn && part !== "contexts") continue;
      const isUnsent =
        part === "image"
          ? use.omitsImageOf(awaitingOutput(row, { messages }).input)
          : use.omits(part);
      if (!isUnsent) continue;
      const { rows = 0, firstLine = row.line } = this.found.get(part) ?? {};
      this.found.set(part, { rows: rows + 1, firstLine });
    }
  }

  /** With `sendsInput`, each row's whole input is sent after all, as it is after a system prompt. */
  warnings(prompt: string | undefined, sendsInput = false): string[] {
    return this.parts.flatMap((part) => {
      const found = this.found.get(part);
      if (!found || (sendsInput && part !== "contexts")) return [];
      const { what, fix } = WORDING[part];
      const subject = prompt === undefined ? "The target" : `With ${prompt}, the target`;
      const seen = this.hasJudge ? " that the judge sees" : "";
      const place = `${found.rows > 1 ? "first " : ""}on line ${found.firstLine} of the dataset`;
      return `${subject} never gets ${what}${seen}, in ${plural(found.rows, "row")} (${place}). ${fix}`;
    });
  }
}
