/** `list` with or without `item`; undefined if that leaves nothing, so that it drops out of a URL. */
export function toggled<T>(list: readonly T[] | null | undefined, item: T, on: boolean): T[] | undefined {
  const next = [...(list ?? []).filter((each) => each !== item), ...(on ? [item] : [])];
  return next.length ? next : undefined;
}
