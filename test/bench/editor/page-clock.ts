// Times are taken inside the page, as Playwright looks too seldom. All are by `Date.now`.
import type { Locator } from "playwright-core";

const PATIENCE_MS = 30_000;

/** Starts to watch an element. The function that it gives tells when `text` first stood in it. */
export async function watchFor(within: Locator, text: string): Promise<() => Promise<number>> {
  const watch = await within.evaluateHandle(
    (element, { text, patienceMs }) => ({
      seenAt: new Promise<number | undefined>((resolve) => {
        const observer = new MutationObserver(() => {
          if (!element.textContent?.includes(text)) return;
          observer.disconnect();
          resolve(Date.now());
        });
        observer.observe(element, { childList: true, characterData: true, subtree: true });
        setTimeout(() => resolve(undefined), patienceMs);
      }),
    }),
    { text, patienceMs: PATIENCE_MS },
  );
  return async () => {
    const time = await watch.evaluate(({ seenAt }) => seenAt);
    if (time === undefined) throw new Error(`"${text}" was never shown.`);
    return time;
  };
}

/** Clicks, and tells when the button was let go. */
export async function timedClick(target: Locator): Promise<number> {
  const click = await target.page().evaluateHandle(() => {
    const seen = { at: 0 };
    addEventListener("pointerup", () => (seen.at = Date.now()), { capture: true, once: true });
    return seen;
  });
  await target.click();
  return click.evaluate(({ at }) => at);
}

/** Scrolls by so many pixels in each frame, and gives the frames' lengths. */
export function scrollFrames(list: Locator, frames: number, pixels: number): Promise<number[]> {
  return list.evaluate(
    async (element, { frames, pixels }) => {
      const times: number[] = [];
      while (times.length <= frames) {
        times.push(await new Promise<number>((resolve) => requestAnimationFrame(resolve)));
        element.scrollTop += pixels;
      }
      return times.slice(1).map((time, frame) => time - times[frame]);
    },
    { frames, pixels },
  );
}
