import type * as vscode from "vscode";
import type { OpenSuite } from "../../app";
import { readAsEdited } from "../datasets/locate-files";
import { rootOf } from "../documents";
import { rememberedJudge } from "../settings";

export function suiteAt(uri: vscode.Uri): OpenSuite {
  return {
    suitePath: uri.fsPath,
    root: rootOf(uri),
    readText: readAsEdited,
    defaultJudge: rememberedJudge(),
  };
}
