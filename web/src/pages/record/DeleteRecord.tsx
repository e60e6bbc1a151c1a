import { useMutation } from "@tanstack/react-query";
import { graphql, refresh, request } from "@/api/client";
import { links, navigate } from "@/router";
import { FormDialog, offerUndo } from "@/ui";
import type { WholeRecord } from "./query";

const Delete = graphql(`
  mutation DeleteRecord($collection: ID!, $id: ID!) { deleteRecord(collection: $collection, id: $id) { revision } }
`);

export function DeleteRecord({ record, onClose }: { record: WholeRecord; onClose: () => void }) {
  const { collection, id, title } = record;
  const remove = useMutation({
    mutationFn: () => request(Delete, { collection, id }),
    onSuccess({ deleteRecord }) {
      // Leave first: this page's queries would now fail.
      navigate(links.browse(collection), { replace: true });
      offerUndo(deleteRecord.revision, `Deleted “${title}”.`);
      setTimeout(refresh);
    },
  });
  return (
    <FormDialog
      title={`Delete “${title}”?`}
      onClose={onClose}
      onSubmit={remove.mutate}
      danger
      action="Delete the record"
      job={remove}
    >
      <p>
        Any episodes and steps go with it, and importing its file again will not bring it back. It stays in the history,
        so this can be undone.
      </p>
      <p className="small muted">
        To remove a person for good, ask an admin to use <code>kinpath erase</code>.
      </p>
    </FormDialog>
  );
}
