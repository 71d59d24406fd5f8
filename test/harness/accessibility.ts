import assert from "node:assert/strict";
import axe from "axe-core";
import type { Workbench } from "./workbench";

/** Checks what the panel now shows against all of axe-core's default rules. */
export async function assertAccessible({ panel }: Pick<Workbench, "panel">): Promise<void> {
  const frame = await (await panel.locator("body").elementHandle())?.ownerFrame();
  assert.ok(frame, "The panel is not open.");
  // The page's policy allows no script tag.
  await frame.evaluate(axe.source);
  const { violations, passes } = await frame.evaluate<axe.AxeResults>("axe.run()");
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target.join(" ")}: ${failureSummary}`),
  );
  assert.deepEqual(found, []);
  assert.ok(
    passes.some(({ id }) => id === "color-contrast"),
    "No text was checked.",
  );
}
