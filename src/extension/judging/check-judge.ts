import * as vscode from "vscode";
import type { ModelSpec } from "../../core/models/model";
import type { Located } from "../datasets/locate-files";
import { lastFault } from "../faults";
import { loadConnection, loadEngine } from "../load-engine";
import { showError, showInfo } from "../messages";
import type { Keys } from "./keys";
import { defaultJudgeFor, requireTrust } from "./prepare";
import { offerKey } from "./ways-on";

/** Checks the judge and fallbacks of a dataset, or else the user's own judge. It spends no token. */
export async function checkJudge(
  locate: () => Promise<Located | undefined>,
  keys: Keys,
): Promise<void> {
  lastFault.clear();
  requireTrust();
  const { checkModel, keyNeed, resolveJudges, secretNeeds } = await loadEngine();
  const { editorConnection } = await loadConnection();
  const suite = (await locate())?.suite;
  const defaultJudge = await defaultJudgeFor(suite, keys);
  const { judge, jury = [judge], fallback } = resolveJudges({ suite, defaultJudge });

  // Any question about a key comes first, so that the checks can run together.
  const keyOf = new Map<ModelSpec, string | undefined>();
  for (const spec of [...jury, ...fallback]) {
    const need = keyNeed(spec);
    keyOf.set(spec, need && (await keys.find(need)));
    for (const secret of secretNeeds(spec)) if (secret.need.header) await keys.get(secret.need);
  }
  const checks = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Checking the judge" },
    () =>
      Promise.all(
        [...keyOf].map(async ([spec, key]) => {
          const connection = editorConnection((need) =>
            need.header ? keys.find(need) : Promise.resolve(key),
          );
          return { spec, ...(await checkModel(spec, connection)) };
        }),
      ),
  );

  const report = checks
    .map(({ spec, ok, message }) => {
      const role = spec === judge ? "Judge" : "Fallback";
      return `${ok ? "✓" : "✗"} ${role}: ${message}`;
    })
    .join(" ");
  if (checks.every(({ ok }) => ok)) return showInfo(report);
  const refused = checks.find(
    ({ spec, code }) => code === "auth" || (keyNeed(spec)?.required && !keyOf.get(spec)),
  );
  const again = (): Promise<void> => checkJudge(locate, keys);
  showError(report, {
    ...(refused && (await offerKey(refused.spec, keys, again))),
    "Check Again": again,
  });
}
