import { type ReactNode, useRef } from "react";
import { Button } from "@/ui";

interface Props {
  inputs: ReactNode;
  /** The button's words. */
  action: string;
  /** Whether the inputs have changed since the result was asked for. */
  outdated?: boolean;
  onSubmit: (form: FormData) => void;
  children: ReactNode;
}

/** A form, beside what came of running it. */
export function Layout({ inputs, action, outdated, onSubmit, children }: Props) {
  const result = useRef<HTMLElement>(null);
  return (
    <div className="with-sidebar evaluation-bench">
      <form
        className="stack evaluation-form"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit(new FormData(event.currentTarget));
          const top = result.current?.getBoundingClientRect().top ?? 0;
          if (top < 0 || top > innerHeight / 2) result.current?.scrollIntoView();
        }}
      >
        {inputs}
        <div className="stack tight evaluation-run">
          <Button type="submit" variant="primary">
            {action}
          </Button>
          {outdated && <p className="small muted">The result is still that of the earlier settings.</p>}
        </div>
      </form>
      <section ref={result} className="stack" aria-label="Result">
        {children}
      </section>
    </div>
  );
}
