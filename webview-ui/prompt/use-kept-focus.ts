import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Gives an element the keyboard's focus when a change has taken away the button that had it. */
export function useKeptFocus(changes: unknown[]): RefObject<HTMLElement | null> {
  const place = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) place.current?.focus();
  }, changes);
  return place;
}
