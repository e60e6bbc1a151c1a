import type { Collection } from "@/api/workspace";
import { count, titled } from "@/format";
import { Checkbox, Input, Options, Select } from "@/ui";
import { type Task, type Truth, useChoices } from "./setup";

interface Props {
  collection: Collection;
  task: Task;
  value: Truth;
  onChange: (truth: Truth) => void;
}

export function TruthChoice({ collection, task, value, onChange }: Props) {
  const { collection: found, agreement } = useChoices(collection.id).data ?? {};
  const change = (changed: Truth) => onChange({ ...value, ...changed });
  const fields = task === "SEARCH" ? [] : collection.fields;
  const read = new Set([found?.idColumn, ...collection.fields.flatMap(({ name, columns }) => [name, ...columns])]);
  const columns = [
    ...fields
      .filter(({ type }) => ["category", "concepts", "keywords", "ordinal"].includes(type))
      .map(({ name }) => name),
    ...(task === "SEARCH" ? [] : (found?.columns.filter((column) => !read.has(column)) ?? [])),
  ];
  const options = (before: string) => (
    <Options of={columns} name={(column) => `${before} ${titled(column).toLowerCase()}`} />
  );
  const leftOut = value.leaveOut ?? [];
  return (
    <div className="stack tight">
      <Select
        label="What counts as a right answer"
        hint={value.column && "The rankings are not allowed to use it."}
        value={value.column ?? ""}
        onChange={({ target }) =>
          change({ column: target.value || undefined, unanimous: undefined, judges: undefined })
        }
      >
        <option value="">
          What judges said ({agreement?.judged ? count(agreement.judged, "pair") : "nothing yet"})
        </option>
        {options("Has the same")}
      </Select>
      <details>
        <summary>Make the test stricter</summary>
        <div className="stack tight">
          {!value.column && (
            <Checkbox
              label="Only what several judges all agree on"
              checked={!!value.unanimous}
              onChange={({ target }) => change({ unanimous: target.checked })}
            />
          )}
          {fields
            .filter(({ name }) => name !== value.column)
            .map(({ name }) => (
              <Checkbox
                key={name}
                label={`Hide ${titled(name).toLowerCase()} from the rankings`}
                checked={leftOut.includes(name)}
                onChange={({ target }) =>
                  change({ leaveOut: target.checked ? [...leftOut, name] : leftOut.filter((each) => each !== name) })
                }
              />
            ))}
          {columns.length > 0 && (
            <Select
              label="Count as one case"
              value={value.groupBy ?? ""}
              onChange={({ target }) => change({ groupBy: target.value || undefined, excludeSameGroup: undefined })}
            >
              <option value="">Each record</option>
              {options("All with the same")}
            </Select>
          )}
          {value.groupBy && (
            <Checkbox
              label="Ignore matches from the same case"
              checked={!!value.excludeSameGroup}
              onChange={({ target }) => change({ excludeSameGroup: target.checked })}
            />
          )}
          <Input
            label="The most queries to try"
            type="number"
            min={1}
            placeholder="1000"
            value={value.sample ?? ""}
            onChange={({ target }) => change({ sample: target.valueAsNumber || undefined })}
          />
        </div>
      </details>
    </div>
  );
}
