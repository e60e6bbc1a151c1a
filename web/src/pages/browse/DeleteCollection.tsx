import { useMutation } from "@tanstack/react-query";
import { graphql, refresh, request, useQuery } from "@/api/client";
import { count, titled } from "@/format";
import { navigate } from "@/router";
import { FormDialog, Loaded, offerUndo } from "@/ui";

const Preview = graphql(`
  mutation WhatGoes($collection: ID!) {
    deleteCollection(collection: $collection, preview: true) {
      difference { tallies { kind removed } items { kind id verb } }
    }
  }
`);
const Delete = graphql(`
  mutation DeleteCollection($collection: ID!) { deleteCollection(collection: $collection) { revision } }
`);

export function DeleteCollection({ collection, onClose }: { collection: string; onClose: () => void }) {
  const preview = useQuery(Preview, { collection }, { keep: false, shown: false, once: true });
  const remove = useMutation({
    mutationFn: () => request(Delete, { collection }),
    onSuccess({ deleteCollection }) {
      // Leave first: this page's queries would now fail.
      navigate("/", { replace: true });
      offerUndo(deleteCollection.revision, `Deleted the collection “${titled(collection)}”.`);
      setTimeout(refresh);
    },
  });
  return (
    <FormDialog
      title={`Delete the collection “${titled(collection)}”?`}
      onClose={onClose}
      onSubmit={remove.mutate}
      danger
      action={remove.isPending ? "Deleting…" : "Delete the collection"}
      job={{ isPending: remove.isPending || !preview.data, error: remove.error }}
    >
      <p>These go with it:</p>
      <Loaded query={preview}>
        {({ deleteCollection: { difference } }) => {
          const removed = (kind: string) => difference.tallies.find((each) => each.kind === kind)?.removed ?? 0;
          return (
            <ul aria-label="What goes">
              <li>{count(removed("record"), "record")}</li>
              {["episode", "pathway", "action"].filter(removed).map((kind) => (
                <li key={kind}>{count(removed(kind), kind)}</li>
              ))}
              {removed("concept") > 0 && <li>{count(removed("concept"), "concept")} made from its values alone</li>}
              {difference.items
                .filter(({ kind, verb }) => kind === "scheme" && verb === "removed")
                .map(({ id }) => (
                  <li key={id}>The scheme “{id}”, which nothing else uses</li>
                ))}
            </ul>
          );
        }}
      </Loaded>
      <p>
        This can be undone, and its profiles, judgements and tokens’ access then come back too. Those go for good if
        another collection takes its name first.
      </p>
      <p className="small muted">
        The records stay in the history, where only admins see them. To remove a person for good, use{" "}
        <code>kinpath erase</code>.
      </p>
    </FormDialog>
  );
}
