// What the user is offered when a run could not start.

import * as vscode from "vscode";
import { FileMistake, UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { Declined, lastFault, type Offers } from "../faults";
import { offerWith } from "../messages";
import type { Keys } from "./keys";
import { type Again, changeJudge, openSuite } from "./ways-on";

/** How far the start had come when it failed. */
export interface Reached {
  inSettings?: boolean;
  /** Known once there is a plan. */
  judge?: string;
}

interface FailedStart extends Reached {
  dataset: Dataset;
  again: Again | undefined;
}

/** Gives the error its buttons. The caller throws it on. */
export function offerFixes(error: unknown, start: FailedStart, keys: Keys): void {
  const { dataset, again } = start;
  const lead = `${nameOf(dataset.uri)} was not judged.`;
  if (error instanceof Declined) {
    // A notification would nag someone who has just said no.
    const offers = again ? { [error.button]: again } : {};
    lastFault.set({ kind: "warning", lead, message: error.why, offers });
  } else if (error instanceof UserError) {
    const offers = { ...fixesOf(error, start, keys), ...(again && { "Try Again": again }) };
    offerWith(error, offers, lead);
  }
}

/** By its provider or its model. Other errors after a plan are of a target or a baseline. */
function namesJudge(message: string, judge: string): boolean {
  return ["The judge", ...judge.split(":")].some((word) => message.includes(word));
}

function fixesOf(error: UserError, start: FailedStart, keys: Keys): Offers {
  const { dataset, inSettings, judge, again } = start;
  const run = vscode.commands.executeCommand;
  // It has a button for its own line wherever it is thrown.
  if (error instanceof FileMistake) return {};
  if (inSettings) {
    return { "Open Settings": () => run("workbench.action.openSettings", "judgelens") };
  }
  const { uri, link, isBinary } = dataset;
  const suite: Offers = link.suiteUri ? { "Open Suite": () => openSuite(dataset.current) } : {};
  if (judge !== undefined && namesJudge(error.message, judge)) {
    const goOn = again ?? ((): Promise<void> => Promise.resolve());
    return { "Change Judge": () => changeJudge(dataset.current, keys, goOn), ...suite };
  }
  if (uri.scheme !== "file") return {};
  const line = Number(/^\d+/.exec(error.message.split(`${nameOf(uri)}:`)[1] ?? "")?.[0]);
  if (line > 0 && !isBinary) {
    return { [`Open Line ${line}`]: () => revealLine(dataset.current.uri, line, false), ...suite };
  }
  const wantsSuite = !link.exists && error.message.includes("suite");
  return wantsSuite
    ? { "Create Suite": () => run("judgelens.createSuite", dataset.current.uri) }
    : suite;
}
