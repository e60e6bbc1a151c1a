import { useState } from "react";
import { graphql, useMutation } from "@/api/client";
import { FormDialog, Input, offerUndo } from "@/ui";
import { CellInputs, cellsOf, type Draft } from "./CellInputs";
import type { WholeRecord } from "./query";

const Edit = graphql(`
  mutation EditRecord($collection: ID!, $id: ID!, $cells: JSON!, $comment: String!) {
    editRecord(collection: $collection, id: $id, cells: $cells, comment: $comment) { revision }
  }
`);

/** Only the cells that were touched are sent, so someone else's edit to another cell stays. */
export function EditDialog({
  record,
  columns,
  onClose,
}: {
  record: WholeRecord;
  columns: string[];
  onClose: () => void;
}) {
  const [draft, setDraft] = useState<Draft>({});
  const [comment, setComment] = useState("");
  const edit = useMutation(Edit);

  function save() {
    edit.mutate(
      { collection: record.collection, id: record.id, cells: cellsOf(draft), comment },
      {
        onSuccess({ editRecord }) {
          onClose();
          offerUndo(editRecord.revision);
        },
      },
    );
  }

  return (
    <FormDialog title="Edit this record" onClose={onClose} onSubmit={save} action="Save" job={edit}>
      <CellInputs collection={record.collection} {...{ columns, record, draft, setDraft }} />
      <Input
        label="Reason for the change"
        hint="Optional. It is kept in the history."
        value={comment}
        onChange={({ target }) => setComment(target.value)}
      />
    </FormDialog>
  );
}
