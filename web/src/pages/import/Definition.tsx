import { useWorkspace } from "@/api/workspace";
import { number } from "@/format";
import { Checkbox, Input, Options, Panel, Select, Table } from "@/ui";
import type { Choices, CollectionReport } from "./upload";

const TYPES: Record<string, string> = {
  category: "One of a set of values",
  keywords: "A list of keywords",
  text: "Free text",
  period: "A date or period",
  number: "A number",
  place: "A place on the map",
  boolean: "Yes or no",
  flag: "Yes or no; only yes counts",
};

/** A choice in the list of types: the type, and after a slash the scheme. */
const choiceOf = (field?: { type: string; scheme?: string | null } | null) =>
  [field?.type, field?.scheme].filter(Boolean).join("/");

interface Props {
  /** The first reading of the file, which keeps a row for a field that has since been left out. */
  inferred: CollectionReport;
  latest: CollectionReport;
  choices: Choices;
  onChange: (changed: Choices) => void;
}

interface NameProps extends Pick<Props, "choices" | "onChange"> {
  of: "collection" | "scheme";
  name: string;
  hint?: string;
}

export function Name({ of, name, choices, onChange, hint }: NameProps) {
  return (
    <Input
      hint={hint}
      label={`Name of the ${of}`}
      defaultValue={name}
      onBlur={({ target }) => target.value !== (choices.name ?? name) && onChange({ name: target.value })}
    />
  );
}

/** The columns behind one field, each with what it was taken for and its first values. */
function Columns({ names, report }: { names: string[]; report: CollectionReport }) {
  return names.map((name) => (
    <div key={name} className="import-column">
      {name} {name === report.image && <span className="chip">The records’ images</span>}
      {name === report.link && <span className="chip">The records’ links</span>}
      <p className="small muted">{report.samples.find(({ column }) => column === name)?.values.join(" · ")}</p>
    </div>
  ));
}

export function Definition({ inferred, latest, choices, onChange }: Props) {
  const { schemes } = useWorkspace();
  const used = new Set(inferred.fields.flatMap(({ name, columns }) => [name, ...columns]));
  const rows = [
    ...inferred.fields,
    ...inferred.columns.filter((name) => !used.has(name)).map((name) => ({ name, columns: [name] })),
  ].map(({ name, columns }) => ({ name, columns, read: latest.fields.find((field) => field.name === name) }));
  const id = choices.id ?? latest.idColumn;

  function retype(name: string, columns: string[], choice: string) {
    const [type, scheme] = choice.split("/");
    const field = type ? { type, scheme, column: columns.length === 1 ? columns[0] : undefined } : null;
    onChange({ fields: { ...choices.fields, [name]: field } });
  }

  return (
    <Panel title="How it will be read">
      <div className="import-names">
        <Name of="collection" name={latest.collection} {...{ choices, onChange }} />

        <Select label="Records are told apart by" value={id} onChange={({ target }) => onChange({ id: target.value })}>
          <Options of={[...latest.columns, "(row)"]} name={(name) => (name === "(row)" ? "Their row number" : name)} />
        </Select>
        <Select
          label="Records are titled by"
          value={choices.title ?? latest.titleColumn ?? id}
          onChange={({ target }) => onChange({ title: target.value })}
        >
          <Options of={[...latest.columns, id]} name={String} />
        </Select>
      </div>
      <Checkbox
        label="Let anyone see these records without signing in"
        checked={choices.public ?? latest.public}
        onChange={({ target }) => onChange({ public: target.checked })}
      />
      <Table
        label="Fields"
        rows={rows}
        rowKey={({ name }) => name}
        columns={[
          { title: "Column, and its first values", cell: ({ columns }) => <Columns names={columns} report={latest} /> },
          {
            title: "Compare it as",
            cell: ({ name, columns, read }) => {
              const chosen = choices.fields?.[name];
              const type = choiceOf(chosen === undefined ? read : chosen);
              const types: Record<string, string> = { ...TYPES };
              for (const { id, title } of schemes) types[`concepts/${id}`] = `Concepts in ${title || id}`;
              if (!schemes.some(({ id }) => id.toLowerCase() === name.toLowerCase()))
                types[`concepts/${name}`] = "Concepts in a new scheme";
              return (
                <Select
                  label={`Compare ${name} as`}
                  hideLabel
                  value={type}
                  onChange={({ target }) => retype(name, columns, target.value)}
                >
                  <option value="">Keep it, but do not compare</option>
                  <Options of={type ? { [type]: type, ...types } : types} />
                </Select>
              );
            },
          },
          { title: "Read", numeric: true, cell: ({ read }) => read && number(read.read) },
          { title: "Empty", numeric: true, cell: ({ read }) => read && number(read.missing) },
          { title: "Unreadable", numeric: true, cell: ({ read }) => read && number(read.unreadable) },
        ]}
      />
    </Panel>
  );
}
