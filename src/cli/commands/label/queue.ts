// Asks about the random queue's rows, one after another. It shows nothing of the judge's verdict.
import { createInterface } from "node:readline";
import type { Calibration, RunView } from "../../../app";
import { UserError } from "../../../core/errors";
import { MODES } from "../../../core/modes/modes";
import { formatCount, plural } from "../../../core/runs/wording";
import { rowTexts } from "../../../core/trust/alignment/cases";
import { labelChoices, parseLabel } from "../../../core/trust/calibration/label-wording";
import { tell } from "../../output/terminal";

export async function labelQueue(calibration: Calibration, view: RunView): Promise<void> {
  const { settings } = view.header;
  const choices = labelChoices(MODES[settings.mode]);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Unlike a question, this keeps what was typed ahead, and ends at Ctrl+C or Ctrl+D.
  const lines: AsyncIterator<string, undefined> = terminal[Symbol.asyncIterator]();
  terminal.setPrompt(`${choices.join(", ")}, skip or quit, and then a note if you like: `);

  /** False once the author has had enough. */
  async function ask(id: string): Promise<boolean> {
    terminal.prompt();
    const { value: typed = "quit", done } = await lines.next();
    if (done) tell("");
    const [, given = "", note] = /^\s*([^\s,:]*)[\s,:]*(.+)?$/.exec(typed) ?? [];
    const word = [...choices, "skip", "quit"].find((one) => one[0] === given.toLowerCase());
    const answer = word ?? given.toLowerCase();
    if (answer === "quit") return false;
    if (answer === "") return ask(id);
    try {
      if (answer === "skip") await calibration.skip(id, "random");
      else await calibration.label(id, parseLabel(answer), { chosen: "random", note });
      return true;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      tell(error.message);
      return ask(id);
    }
  }

  try {
    for (;;) {
      const { rows, left } = await calibration.queue("random", 1);
      const record = rows[0] && (await view.detail(rows[0].id))?.records[0];
      if (!rows[0] || !record) return tell("The random queue is empty.");
      const needed = await calibration.labelsNeeded();
      const goal = needed ? `, ${plural(needed, "more label")} for a corrected rate` : "";
      tell(`\n── Line ${rows[0].line}: ${formatCount(left)} in the queue${goal}`);
      for (const [name, text] of rowTexts(record.content, settings))
        tell(`${name}\n${text.replace(/^/gm, "│ ")}`);
      if (!(await ask(rows[0].id))) return;
    }
  } finally {
    terminal.close();
  }
}
