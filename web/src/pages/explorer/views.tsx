/** Saving, sharing and exporting a picture. */
import { useState } from "react";
import { graphql, request, useMutation, useQuery } from "@/api/client";
import { saveFile } from "@/api/http";
import { useWorkspace } from "@/api/workspace";
import { count } from "@/format";
import { Link, navigate } from "@/router";
import { Button, Checkbox, Dialog, FormDialog, Input, Panel, toast, toastError } from "@/ui";
import { type Outcome, type Pins, pictureOf } from "./steps";

const Views = graphql(`query Views { views { id title author nodeIds } }`);
const SaveView = graphql(`
  mutation SaveView($title: String!, $nodes: [ID!]!, $pins: [PinInput!], $layout: String!, $id: ID) {
    saveView(title: $title, nodes: $nodes, pins: $pins, layout: $layout, id: $id) { id }
  }
`);
const DeleteView = graphql(`mutation DeleteView($id: ID!) { deleteView(id: $id) }`);
const GraphML = graphql(`query GraphML($nodes: [ID!]!) { graphml(nodes: $nodes) }`);

export async function saveGraphML(nodes: string[]) {
  const { graphml } = await request(GraphML, { nodes });
  saveFile("graph.graphml", new Blob([graphml], { type: "application/graphml+xml" }));
}

function useOwnViews() {
  const enabled = useWorkspace().viewer.signedIn;
  return useQuery(Views, {}, { enabled }).data?.views ?? [];
}

export function SavedViews() {
  const views = useOwnViews();
  const remove = useMutation(DeleteView);
  const [doomed, setDoomed] = useState<(typeof views)[number]>();
  if (!views.length) return null;
  return (
    <Panel title="Saved views">
      <ul className="plain explorer-rows">
        {views.map((view) => (
          <li key={view.id}>
            <Link to={pictureOf(["view", view.id])}>{view.title}</Link>
            <span className="grow small muted">
              {count(view.nodeIds.length, "node")}, by {view.author}
            </span>
            <Button
              compact
              variant="quiet"
              icon="trash"
              label={`Delete ${view.title}`}
              onClick={() => setDoomed(view)}
            />
          </li>
        ))}
      </ul>
      {doomed && (
        <FormDialog
          title={`Delete “${doomed.title}”?`}
          onClose={() => setDoomed(undefined)}
          onSubmit={() => remove.mutate({ id: doomed.id }, { onSuccess: () => setDoomed(undefined) })}
          danger
          action="Delete the view"
          job={remove}
        >
          <p>Links to it will stop working. Its records and concepts stay as they are.</p>
        </FormDialog>
      )}
    </Panel>
  );
}

interface Props {
  nodes: string[];
  pins: Pins;
  layout: string;
  view: Outcome["view"];
  onClose: () => void;
}

export function SaveDialog({ nodes, pins, layout, view, onClose }: Props) {
  const own = useOwnViews().some(({ id }) => id === view?.id);
  const [title, setTitle] = useState(view?.title ?? "");
  const [replace, setReplace] = useState(true);
  const save = useMutation(SaveView);

  function submit() {
    const held = [...pins].filter(([node]) => nodes.includes(node)).map(([node, { x, y }]) => ({ node, x, y }));
    const id = own && replace ? view?.id : null;
    save.mutate(
      { title, nodes, layout, pins: held, id },
      {
        onSuccess({ saveView }) {
          onClose();
          navigate(pictureOf(["view", saveView.id]));
          toast("Saved. Use Share to send it to someone.");
        },
      },
    );
  }

  return (
    <FormDialog title="Save this view" onClose={onClose} onSubmit={submit} action="Save" job={save}>
      <Input
        label="Title"
        required
        value={title}
        onChange={(event) => setTitle(event.target.value)}
        hint={`Keeps ${count(nodes.length, "node")}, the layout and the pins. Names and links stay up to date.`}
      />
      {own && (
        <Checkbox
          label={`Replace “${view?.title}”`}
          checked={replace}
          onChange={(event) => setReplace(event.target.checked)}
        />
      )}
    </FormDialog>
  );
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const [copied, setCopied] = useState(false);
  // Browsers offer the clipboard only over HTTPS and on this computer.
  const copy = isSecureContext && (
    <Button type="submit" variant="primary" icon={copied ? "check" : "copy"}>
      {copied ? "Copied" : "Copy the link"}
    </Button>
  );
  return (
    <Dialog
      title="Share this view"
      onClose={onClose}
      actions={copy}
      onSubmit={() => navigator.clipboard?.writeText(location.href).then(() => setCopied(true), toastError)}
    >
      <Input
        label="Link"
        readOnly
        value={location.href}
        onFocus={(event) => event.target.select()}
        hint="Whoever opens it sees only what they are allowed to. For a short link that names nothing, save the view first."
      />
    </Dialog>
  );
}
