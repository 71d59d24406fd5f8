import { recordScreens } from "./workbench";

const explained = new WeakSet<Mocha.Test>();

/** A timeout names what did not come. The log of a CI run must also say what was there instead. */
export async function explainFailure(this: Mocha.Context): Promise<void> {
  const test = this.currentTest;
  if (test?.state !== "failed" || explained.has(test)) return;
  explained.add(test);
  const name = `failed-${test.title.replace(/\W+/g, "-")}`;
  console.log(`\n${test.fullTitle()}\n${await recordScreens(name).catch(String)}`);
}

export const mochaHooks = { afterEach: explainFailure };
