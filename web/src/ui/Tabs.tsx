import { type KeyboardEvent, type ReactNode, useId } from "react";

interface Props<Id> {
  label: string;
  tabs: readonly { id: Id; label: ReactNode }[];
  value: Id;
  onChange: (id: Id) => void;
  /** Buttons that share the tabs' row where there is room. */
  tools?: ReactNode;
  /** The chosen tab's content. */
  children: ReactNode;
}

/** A ref for the current item of a row that scrolls sideways on a phone. */
export const centred = (item: HTMLElement | null) =>
  void item?.parentElement?.scrollTo({ left: item.offsetLeft - (innerWidth - item.offsetWidth) / 2 });

export function Tabs<Id extends string>({ label, tabs, value, onChange, tools, children }: Props<Id>) {
  const prefix = useId();

  function step(event: KeyboardEvent, from: number) {
    const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to);
    if (!next) return;
    event.preventDefault();
    document.getElementById(prefix + next.id)?.focus();
    onChange(next.id);
  }

  return (
    <div className="stack">
      <div className="tab-bar">
        <div className="tabs" role="tablist" aria-label={label}>
          {tabs.map((tab, index) => (
            <button
              key={tab.id}
              id={prefix + tab.id}
              type="button"
              ref={tab.id === value ? centred : undefined}
              role="tab"
              aria-selected={tab.id === value}
              tabIndex={tab.id === value ? 0 : -1}
              onClick={() => onChange(tab.id)}
              onKeyDown={(event) => step(event, index)}
            >
              {tab.label}
            </button>
          ))}
        </div>
        {tools && <div className="row tight">{tools}</div>}
      </div>
      <div role="tabpanel" aria-labelledby={prefix + value}>
        {children}
      </div>
    </div>
  );
}
