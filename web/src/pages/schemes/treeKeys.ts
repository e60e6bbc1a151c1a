import type { KeyboardEvent } from "react";

export const ITEM = "[role=treeitem]";

/** Arrows, Home, End and letters move the focus among the items on show. */
export function moveFocus(event: KeyboardEvent<HTMLElement>) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(ITEM)];
  const at = items.indexOf(event.target as HTMLElement);
  const level = (item?: HTMLElement) => Number(item?.ariaLevel);
  const targets: Record<string, HTMLElement | undefined> = {
    ArrowDown: items[at + 1],
    ArrowUp: items[at - 1],
    Home: items[0],
    End: items.at(-1),
    ArrowRight: level(items[at + 1]) > level(items[at]) ? items[at + 1] : undefined,
    ArrowLeft: items.slice(0, at).findLast((item) => level(item) < level(items[at])),
  };
  const typed = (item: HTMLElement) => item.dataset.label?.toLowerCase().startsWith(event.key.toLowerCase());
  const letter = event.key.length === 1 ? [...items.slice(at + 1), ...items].find(typed) : undefined;
  if (event.key in targets) event.preventDefault();
  (targets[event.key] ?? letter)?.focus();
}
