import { useFields } from "@/api/workspace";
import { titled } from "@/format";
import { ConceptPicker, Input, Removable, TextArea } from "@/ui";
import type { Value, WholeRecord } from "./query";

const LONG_TEXT = 80;

type Terms = Value["terms"];

/** What has been typed or picked, by column. */
export type Draft = Record<string, string | Terms>;

/** As the API takes them: null clears a cell. */
export const cellsOf = (draft: Draft) =>
  Object.fromEntries(
    Object.entries(draft).map(([column, cell]) => [
      column,
      !cell.length ? null : typeof cell === "string" ? cell : cell.map(({ concept, label }) => concept ?? label),
    ]),
  );

interface Props {
  collection: string;
  columns: string[];
  /** What the inputs start from, unless the record is new. */
  record?: WholeRecord;
  draft: Draft;
  setDraft: (draft: Draft) => void;
}

export function CellInputs({ collection, columns, record, draft, setDraft }: Props) {
  const fields = useFields(collection);
  return columns.map((column) => {
    const field = fields.find((each) => each.scheme && each.columns.includes(column));
    if (field?.scheme) {
      const terms = draft[column] ?? record?.values.find((value) => value.field === field.name)?.terms ?? [];
      return (
        <Concepts
          key={column}
          label={titled(field.name)}
          scheme={field.scheme}
          terms={terms as Terms}
          onChange={(changed) => setDraft({ ...draft, [column]: changed })}
        />
      );
    }
    const was = (record?.cells as Record<string, string> | undefined)?.[column] ?? "";
    const Box = was.length > LONG_TEXT || was.includes("\n") ? TextArea : Input;
    return (
      <Box
        key={column}
        label={titled(column)}
        value={(draft[column] ?? was) as string}
        onChange={({ target }: { target: { value: string } }) => setDraft({ ...draft, [column]: target.value })}
      />
    );
  });
}

function Concepts({
  label,
  scheme,
  terms,
  onChange,
}: {
  label: string;
  scheme: string;
  terms: Terms;
  onChange: (terms: Terms) => void;
}) {
  return (
    <div className="stack tight">
      <ConceptPicker
        scheme={scheme}
        label={label}
        placeholder="Type to add one"
        onPick={({ id, label }) => onChange([...terms.filter(({ concept }) => concept !== id), { concept: id, label }])}
      />
      <div className="row tight">
        {terms.map((term) => (
          <Removable key={term.concept ?? term.label} onRemove={() => onChange(terms.filter((each) => each !== term))}>
            {term.label}
          </Removable>
        ))}
      </div>
    </div>
  );
}
