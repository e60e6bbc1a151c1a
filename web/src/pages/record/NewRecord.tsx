import { useState } from "react";
import { graphql, useMutation, useQuery } from "@/api/client";
import { titled } from "@/format";
import { links, navigate } from "@/router";
import { FormDialog, Input, Loaded, toast } from "@/ui";
import { CellInputs, cellsOf, type Draft } from "./CellInputs";

const ColumnsQuery = graphql(`
  query Columns($collection: ID!) { collection(id: $collection) { columns idColumn } }
`);

const Create = graphql(`
  mutation CreateRecord($collection: ID!, $id: ID!, $cells: JSON!) {
    createRecord(collection: $collection, id: $id, cells: $cells) { summary }
  }
`);

export function NewRecord({ collection, onClose }: { collection: string; onClose: () => void }) {
  const query = useQuery(ColumnsQuery, { collection }, { shown: false });
  const [id, setId] = useState("");
  const [draft, setDraft] = useState<Draft>({});
  const create = useMutation(Create);
  const idColumn = query.data?.collection?.idColumn ?? "";

  function save() {
    create.mutate(
      { collection, id: id.trim(), cells: cellsOf(draft) },
      {
        onSuccess({ createRecord }) {
          toast(createRecord.summary);
          navigate(links.record(collection, id.trim()));
        },
      },
    );
  }

  return (
    <FormDialog
      title={`Add a record to ${titled(collection)}`}
      onClose={onClose}
      onSubmit={save}
      action="Add"
      job={create}
    >
      <Input
        label="Id"
        hint={`What tells it from the others${idColumn && `: its “${idColumn}”`}. It cannot be changed later.`}
        required
        value={id}
        onChange={({ target }) => setId(target.value)}
      />
      <Loaded query={query}>
        {(data) => (
          <CellInputs
            columns={data.collection?.columns.filter((column) => column !== idColumn) ?? []}
            {...{ collection, draft, setDraft }}
          />
        )}
      </Loaded>
    </FormDialog>
  );
}
