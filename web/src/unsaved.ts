import { useState } from "react";

const held = new Map<string, object>();

/** State that outlives a visit to another page, but not the tab. It never reaches the URL or the browser's storage. */
export function useUnsaved<T extends object>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState((held.get(key) as T | undefined) ?? initial);
  function set(next: T) {
    held.set(key, next);
    setValue(next);
  }
  return [value, set];
}
