/** A page is a path. All else about a view is in the query string, because ids may hold slashes. */
import { type ComponentProps, type MouseEvent, useEffect, useMemo, useState, useSyncExternalStore } from "react";

export type Params = Record<string, string | number | readonly string[] | null | undefined>;
interface Options {
  /** Replace this entry of the history, so that Back skips it. */
  replace?: boolean;
}

const URL_DELAY_MILLISECONDS = 200;

function subscribe(changed: () => void) {
  addEventListener("popstate", changed);
  return () => removeEventListener("popstate", changed);
}

/** A URL. A list repeats its parameter, and an empty value removes it from `base`. */
export function href(path: string, params: Params = {}, base = ""): string {
  const search = new URLSearchParams(base);
  for (const [name, value] of Object.entries(params)) {
    search.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") search.append(name, String(each));
  }
  return search.size ? `${path}?${search}` : path;
}

export function navigate(to: string, { replace = false }: Options = {}) {
  const leaving = new URL(to, location.href).pathname !== location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", to);
  dispatchEvent(new PopStateEvent("popstate"));
  if (leaving) scrollTo(0, 0);
}

/** This view's URL with some parameters changed. */
export const hrefWith = (params: Params) => href(location.pathname, params, location.search);
export const setParams = (params: Params, options?: Options) => navigate(hrefWith(params), options);
export const usePath = () => useSyncExternalStore(subscribe, () => location.pathname);

export function useParams(): URLSearchParams {
  const search = useSyncExternalStore(subscribe, () => location.search);
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** A parameter that holds JSON. */
export function useJsonParam(name: string): unknown {
  const text = useParams().get(name);
  return useMemo(() => {
    try {
      return text ? JSON.parse(text) : undefined;
    } catch {
      throw new Error("This link is damaged, perhaps cut short. Copy it again, or choose a page above.");
    }
  }, [text]);
}

/** Options in a parameter. Browsers limit how often a page may change its URL, so a slider reaches it only at rest. */
export function useOptionsParam<T extends object>(name: string): [T, (value: T) => void] {
  const stored = (useJsonParam(name) ?? {}) as T;
  const [draft, setDraft] = useState<T>();
  useEffect(() => {
    if (!draft) return;
    const timer = setTimeout(() => {
      const text = JSON.stringify(draft);
      setParams({ [name]: text === "{}" ? null : text }, { replace: true });
      setDraft(undefined);
    }, URL_DELAY_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [draft, name]);
  return [draft ?? stored, setDraft];
}

/** The tab that the URL names, or else the first. */
export function useTab<Id extends string>(tabs: readonly { id: Id }[]): Id {
  const named = useParams().get("tab");
  return (tabs.find(({ id }) => id === named) ?? tabs[0])?.id as Id;
}

export function Link({ to, onClick, ...rest }: { to: string } & ComponentProps<"a">) {
  function follow(event: MouseEvent<HTMLAnchorElement>) {
    onClick?.(event);
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a href={to} onClick={follow} {...rest} />;
}

/** The URLs by which pages link to each other. */
export const links = {
  browse: (collection: string, where?: object[]) => href("/browse", { collection, where: JSON.stringify(where) }),
  record: (collection: string, id: string) => href("/record", { collection, id }),
  similar: (collection: string, to?: string) => href("/similar", { collection, to }),
  people: (collection: string, to?: string) => href("/people", { collection, to }),
  pathways: (collection: string, to?: string) => href("/pathways", { collection, to }),
  concept: (scheme: string, concept?: string) => href("/taxonomy", { scheme, concept }),
  node: (node: string) => href("/graph", { node }),
};
