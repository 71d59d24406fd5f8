import * as vscode from "vscode";
import type { ModelSpec } from "../../core/models/model";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { askAddress, originOf } from "./address";
import type { Keys } from "./keys";

/** Lets the user set or remove a key, or take back an approval. `judge` is the one in use. */
export async function manageKeys(keys: Keys, judge: ModelSpec | undefined): Promise<void> {
  const { describeProviders, keyNeed } = await loadEngine();
  const { store } = keys;
  const official = describeProviders()
    .filter(({ keyRequired }) => keyRequired)
    .map(({ defaultBaseUrl }) => originOf(defaultBaseUrl));
  const origins = new Set([judge && keyNeed(judge)?.origin, ...store.origins, ...official]);

  const choices = [
    ...[...origins]
      .filter((origin) => origin !== undefined)
      .map((origin) => ({
        label: `$(key) ${store.origins.includes(origin) ? "Replace" : "Set"} the key for ${origin}`,
        act: () => setKey(keys, origin),
      })),
    { label: "$(add) Set a key for another server…", act: () => enterForAddress(keys) },
    ...store.origins.map((origin) => ({
      label: `$(trash) Remove the key for ${origin}`,
      async act() {
        await store.remove(origin);
        showInfo(`The key for ${origin} has been removed.`);
      },
    })),
    ...store.approvals.map(({ origin, keyOrigin }) => ({
      label: `$(circle-slash) Stop sending the key for ${keyOrigin} to ${origin}`,
      async act() {
        await store.revoke({ origin, keyOrigin });
        showInfo(`${origin} no longer gets the key for ${keyOrigin}.`);
      },
    })),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: "JudgeLens: API keys" });
  await choice?.act();
}

async function enterForAddress(keys: Keys): Promise<void> {
  const title = "The server that the key is for";
  const origin = originOf(await askAddress({ title, placeHolder: "https://example.com" }));
  if (origin !== undefined) await setKey(keys, origin);
}

async function setKey(keys: Keys, origin: string): Promise<void> {
  if ((await keys.enter(origin)) !== undefined) showInfo(`The key for ${origin} has been stored.`);
}
