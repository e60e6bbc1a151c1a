import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/api/client";
import { Link, links } from "@/router";
import { Plate } from "./Plate";

/** Only what a card shows: a document's text can run to megabytes. */
export const CaptionFields = graphql(`
  fragment Caption on Record {
    id collection title image values(types: ["category", "period"]) { field type text known }
  }
`);

type CardRecord = ResultOf<typeof CaptionFields>;

/** A line like a gallery label's: the first category, such as the maker, and the date. With no dates, three categories. */
export function caption({ values, title, id }: CardRecord): string {
  const shown = ({ known, text }: CardRecord["values"][number]) => known && text !== title;
  const date = values.find(({ type }) => type === "period"); // a later one, such as when it was acquired, would mislead
  const categories = values.filter((value) => value.type === "category" && shown(value)).slice(0, date ? 1 : 3);
  return [...categories, ...(date && shown(date) ? [date] : [])].map(({ text }) => text).join(" · ") || id;
}

interface Props {
  record: CardRecord;
  /** Where it leads, if not to the record's page. */
  to?: string;
  /** Shown at its foot. */
  children?: ReactNode;
}

/** Put these in a `<div className="cards">`. */
export function RecordCard({ record, to, children }: Props) {
  return (
    <article className="card">
      <Plate record={record} />
      <div className="card-text">
        <h3>
          <Link className="clamp" to={to ?? links.record(record.collection, record.id)} title={record.title}>
            {record.title}
          </Link>
        </h3>
        <p className="small muted clamp">{caption(record)}</p>
        {children && <div className="card-foot">{children}</div>}
      </div>
    </article>
  );
}
