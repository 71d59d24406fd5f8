import type { Locator } from "playwright-core";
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

export function showTab({ panel }: Workbench, name: string): Promise<void> {
  return panel.getByRole("tab", { name, exact: true }).click();
}

export function rowDetail({ panel }: Workbench): Locator {
  return panel.getByRole("article", { name: "Row detail" });
}

/** The Results tab leads to the list, also from a row's detail. */
export function showList(workbench: Workbench): Promise<void> {
  return showTab(workbench, "Results");
}

/** Opens the listed row that has this text, and gives its detail. */
export async function openRow(workbench: Workbench, text: string | RegExp): Promise<Locator> {
  await showList(workbench);
  const list = workbench.panel.getByRole("listbox", { name: "Rows" });
  await list.getByRole("option").filter({ hasText: text }).click();
  return rowDetail(workbench);
}

/** A warning or a remark under the panel's headline. */
export function note({ panel }: Workbench, text: string | RegExp): Locator {
  return panel.getByRole("region", { name: "Summary" }).getByRole("note").filter({ hasText: text });
}

export function unfoldNote(workbench: Workbench, title: string | RegExp): Promise<void> {
  return note(workbench, title).getByRole("button", { name: title, expanded: false }).click();
}
