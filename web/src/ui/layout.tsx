import { type ReactNode, useEffect } from "react";
import { ShowGraphQL } from "./ShowGraphQL";

interface HeaderProps {
  title: string;
  eyebrow?: ReactNode;
  actions?: ReactNode;
  /** Whether to offer "Show this as GraphQL". */
  graphql?: boolean;
  /** A sentence under the title. */
  children?: ReactNode;
}

/** Every page starts with one. It also names the browser's tab. */
export function PageHeader({ title, eyebrow, actions, graphql = true, children }: HeaderProps) {
  useEffect(() => {
    document.title = `${title} · Kinpath`;
  }, [title]);
  return (
    <header className="page-header">
      <div className="stack tight">
        {eyebrow && <div className="eyebrow">{eyebrow}</div>}
        <h1>{title}</h1>
        {children && <div className="lede">{children}</div>}
      </div>
      <div className="row">
        {actions}
        {graphql && <ShowGraphQL />}
      </div>
    </header>
  );
}

export function Panel({ title, actions, children }: { title?: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="panel stack" aria-label={title}>
      {title && (
        <header className="row spread">
          <h2>{title}</h2>
          {actions}
        </header>
      )}
      {children}
    </section>
  );
}
