import { graphql, type ResultOf } from "@/api/client";
import { titled } from "@/format";
import { Plate, Prose } from "@/ui";

export const SideFields = graphql(`
  fragment Side on Record { id collection title image values { field type text known terms { label } } }
`);

type Side = ResultOf<typeof SideFields>;

const LONGEST = 700;

/** A query, which is a record or the words of a search, beside a record to grade. */
export function SideBySide({ query, candidate }: { query: Side | string; candidate: Side }) {
  const records = typeof query === "string" ? [candidate] : [query, candidate];
  const text = (record: Side, field: string) => {
    const found = record.values.find((each) => each.field === field && each.known);
    const value = (found?.type === "concepts" ? found.terms.map(({ label }) => label).join("; ") : found?.text) ?? "";
    return value === record.title ? "" : value.length > LONGEST ? `${value.slice(0, LONGEST)}…` : value;
  };
  const fields = candidate.values
    .map(({ field }) => field)
    .filter((field) => records.some((each) => text(each, field)));
  return (
    <div className="panel stack">
      <h2>{typeof query === "string" ? `How well does this answer “${query}”?` : "How good a match is this?"}</h2>
      <table className="evaluation-sides">
        <thead>
          <tr>
            <td />
            {records.map((record) => (
              <th key={record.id} scope="col">
                <div className="stack tight">
                  <span className="eyebrow">{record === candidate ? "Is offered" : "Someone looking at"}</span>
                  {records.some(({ image }) => image) && <Plate record={record} />}
                  <h3>{record.title}</h3>
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {fields.map((field) => (
            <tr key={field}>
              <th scope="row">{titled(field)}</th>
              {records.map((record) => (
                <td key={record.id}>
                  <Prose text={text(record, field) || "–"} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
