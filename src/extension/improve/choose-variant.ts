import * as vscode from "vscode";
import type { RunPlan } from "../../app";
import { UserError } from "../../core/errors";
import { isSameUri, nameOf } from "../documents";
import { inertInLabel } from "../inert-text";

/** The plan of the prompt with one target. Of several, it is the `known` one, or the user's choice. */
export async function chooseVariant(
  plans: RunPlan[],
  prompt: vscode.Uri,
  known: string | undefined,
): Promise<RunPlan> {
  const own = plans.filter(
    ({ subject }) => subject?.prompt && isSameUri(vscode.Uri.file(subject.prompt.path), prompt),
  );
  const [first, second] = own;
  if (!first) {
    throw new UserError(
      `The suite does not name ${nameOf(prompt)} as its prompt. Open a prompt that it names, and improve that.`,
    );
  }
  const chosen = second ? own.find(({ subject }) => subject?.variant === known) : first;
  if (chosen) return chosen;
  const items = own.map((plan) => ({ label: inertInLabel(plan.subject?.variant ?? ""), plan }));
  const picked = await vscode.window.showQuickPick(items, {
    title: `JudgeLens: the variant to improve ${nameOf(prompt)} for`,
    placeHolder: "An edit is tested with one target, and changes the prompt for all of them",
  });
  if (!picked) throw new vscode.CancellationError();
  return picked.plan;
}
