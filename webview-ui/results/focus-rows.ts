/** Gives the keyboard to the list, or to the detail where that has taken the list's place. */
export function focusRows(): void {
  const places = document.querySelectorAll<HTMLElement>(".list, .detail-scroll");
  [...places].find((place) => place.checkVisibility({ visibilityProperty: true }))?.focus();
}
