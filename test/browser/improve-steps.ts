// An author's steps from a lone prompt to a proposed edit. They assume nothing of what the models reply.

import type { Workbench } from "../harness/workbench";
import { answer, lensLink, question } from "./workbench-parts";

export const button = ({ panel }: Workbench, name: string | RegExp) =>
  panel.getByRole("button", { name });

async function clickLens(workbench: Workbench, title: string): Promise<void> {
  // A tooltip under the resting pointer can cover the lens.
  await workbench.page.mouse.move(0, 0);
  await lensLink(workbench, title, title).click();
}

/** Opens the example, and has its rows written by the server's model. They then wait for review. */
export async function generateForExample(workbench: Workbench, baseUrl: string): Promise<void> {
  await workbench.runCommand("Open an Example");
  await question(workbench, "Open an Example").waitFor();
  await workbench.pick("bikes");
  await clickLens(workbench, "Generate tests");
  await question(workbench, "the model that answers").waitFor();
  await workbench.pick("OpenAI-compatible server");
  await answer(workbench, "address", baseUrl);
  await answer(workbench, "JudgeLens: the model", "demo-model");
  await button(workbench, "Start").press("Enter");
  await button(workbench, "Save and run").waitFor();
}

/** Saves and runs the rows, names the failures, and asks to fix the first. Its cost is then on show. */
export async function runAndAskForFix(workbench: Workbench): Promise<void> {
  await button(workbench, "Save and run").press("Enter");
  await clickLens(workbench, "Failures");
  await button(workbench, "Start").press("Enter");
  await button(workbench, "Fix this").first().press("Enter");
  await workbench.panel.getByText(/^Searching for an edit/).waitFor();
}
