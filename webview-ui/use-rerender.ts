import { useCallback, useState } from "preact/hooks";

/** For components that read from an object which changes in place. */
export function useRerender(): () => void {
  const [, setCount] = useState(0);
  return useCallback(() => setCount((count) => count + 1), []);
}
