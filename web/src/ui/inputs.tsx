import { type ComponentProps, type ReactNode, useEffect, useId, useState } from "react";
import { titled } from "@/format";
import { setParams, useParams } from "@/router";

export interface Labels {
  label: string;
  /** Keep the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
}

function Labelled({ label, hideLabel, hint, children }: Labels & { children: (props: object) => ReactNode }) {
  const id = useId();
  return (
    <div className="labelled">
      <label htmlFor={id} className={hideLabel ? "visually-hidden" : undefined}>
        {label}
      </label>
      {children({ id, className: "input", "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="small muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Input({ label, hideLabel, hint, ...rest }: Labels & ComponentProps<"input">) {
  return <Labelled {...{ label, hideLabel, hint }}>{(props) => <input {...props} {...rest} />}</Labelled>;
}

/** Its words are the URL's `search`. Only the first letter typed makes an entry in the history. */
export function SearchBox(props: { label: string; placeholder: string }) {
  const words = useParams().get("search") ?? "";
  const type = (search: string) => setParams({ search, pages: null }, { replace: words !== "" });
  return <Input type="search" hideLabel value={words} onChange={({ target }) => type(target.value)} {...props} />;
}

/** The words in the `SearchBox`, once typing pauses. */
export const useSearch = () => useSettled(useParams().get("search")?.trim()) || undefined;

export function TextArea({ label, hideLabel, hint, ...rest }: Labels & ComponentProps<"textarea">) {
  return <Labelled {...{ label, hideLabel, hint }}>{(props) => <textarea {...props} {...rest} />}</Labelled>;
}

export function Select({ label, hideLabel, hint, ...rest }: Labels & ComponentProps<"select">) {
  return <Labelled {...{ label, hideLabel, hint }}>{(props) => <select {...props} {...rest} />}</Labelled>;
}

/** A `Select`'s options: words by value, or values that are their own words. */
export function Options({
  of,
  name = titled,
}: {
  of: Record<string, string> | readonly string[];
  name?: (value: string) => string;
}) {
  const entries = Array.isArray(of) ? [...new Set(of)].map((value) => [value, name(value)]) : Object.entries(of);
  return entries.map(([value, words]) => (
    <option key={value} value={value}>
      {words}
    </option>
  ));
}

export function Checkbox({ label, ...rest }: { label: ReactNode } & ComponentProps<"input">) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

/** `value`, once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, milliseconds, value);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
