import type { Collection } from "@/api/workspace";
import { titled } from "@/format";
import { Link, links } from "@/router";
import { Swatch, useFieldColour } from "@/ui";
import type { Value, WholeRecord } from "./query";

export interface EntryProps {
  collection: Collection;
  record: WholeRecord;
  columns: string[];
  titleColumn: string | null;
}

/** A record's fields, and then the other cells that the page does not already show. */
export function Facts({ collection, record, columns, titleColumn }: EntryProps) {
  const colour = useFieldColour(collection.id);
  const cells = record.cells as Record<string, string>;
  const shown = new Set([titleColumn, ...collection.fields.flatMap((field) => field.columns)]);
  const others = columns.filter(
    (column) => !shown.has(column) && cells[column] && ![record.image, record.link].includes(cells[column]),
  );
  return (
    <dl className="record-facts">
      {record.values
        .filter(({ text, type }) => text !== record.title && type !== "timeline" && type !== "document")
        .map((value) => (
          <div key={value.field}>
            <dt>
              <Swatch colour={colour(value.field)} /> {titled(value.field)}
            </dt>
            <dd>
              <Shown collection={collection.id} value={value} />
            </dd>
          </div>
        ))}
      {others.map((column) => (
        <div key={column}>
          <dt>{titled(column)}</dt>
          <dd>{cells[column]}</dd>
        </div>
      ))}
    </dl>
  );
}

function Shown({ collection, value: { field, type, text, known, terms } }: { collection: string; value: Value }) {
  if (!known) return <span className="muted">{text ? `${text} (counts as not known)` : "Not recorded"}</span>;
  if (!terms.length || type === "text") return text;
  return (
    <div className="row tight">
      {terms.map(({ label, concept }) =>
        type === "concepts" && !concept ? (
          <span key={label} className="chip warning">
            {label} (not in the scheme)
          </span>
        ) : (
          <Link
            key={concept ?? label}
            className="chip"
            to={links.browse(collection, [concept ? { field, concept } : { field, equals: label }])}
          >
            {label}
          </Link>
        ),
      )}
    </div>
  );
}
