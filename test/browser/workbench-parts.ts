import type { Workbench } from "../harness/workbench";

export const EVALUATE = "Evaluate with JudgeLens";

export function lens({ page }: Workbench, text: string | RegExp) {
  return page.locator(".codelens-decoration").filter({ hasText: text, visible: true });
}

/** A file that is opened again shows its last lenses at once, as text that cannot be clicked. */
export function lensLink(workbench: Workbench, text: string | RegExp, title: string | RegExp) {
  return lens(workbench, text).locator("a").filter({ hasText: title });
}

export function toast({ page }: Workbench, text: string | RegExp) {
  return page.locator(".notification-toast").filter({ hasText: text });
}

/** By keyboard, since a click on a toast that has just come up over the panel can go to the panel's frame. */
export function pressInToast(workbench: Workbench, text: string | RegExp, name: string) {
  return toast(workbench, text).getByRole("button", { name, exact: true }).press("Enter");
}

export function dialog({ page }: Workbench, text: string | RegExp) {
  return page.getByRole("dialog").filter({ hasText: text });
}

export function question({ page }: Workbench, title: string) {
  return page.locator(".quick-input-title").filter({ hasText: title });
}

export async function answer(workbench: Workbench, title: string, text: string): Promise<void> {
  await question(workbench, title).waitFor();
  await workbench.page.locator(".quick-input-box input").fill(text);
  await workbench.page.keyboard.press("Enter");
}
