import { useCallback, useState } from "react";

/** A ref, and the width of the element that has it: 0 until it has been measured. */
export function useWidth() {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: Element | null) => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}
