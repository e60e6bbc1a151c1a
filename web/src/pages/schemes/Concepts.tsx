import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { useParams } from "@/router";
import { Button, ConceptPicker, Empty, Loaded } from "@/ui";
import { ConceptView } from "./ConceptView";
import { ConceptQuery, type Scheme, showConcept, useCurator } from "./concept";
import { CreateForm } from "./restructuring";
import { Tree } from "./Tree";

const FirstConcept = graphql(`
  query FirstConcept($scheme: ID!) { scheme(id: $scheme) { topConcepts(first: 1) { nodes { id } } } }
`);

/** The tree, and the concept that is selected in it: at first, the scheme's first. */
export function Concepts({ scheme }: { scheme: Scheme }) {
  const curator = useCurator();
  const [creating, setCreating] = useState(false);
  const asked = useParams().get("concept");
  const first = useQuery(FirstConcept, { scheme: scheme.id }, { enabled: !asked, shown: false });
  // It stays selected when it is moved or renamed, and so is no longer the first.
  const [opening, setOpening] = useState<string>();
  const firstId = first.isPlaceholderData ? undefined : first.data?.scheme?.topConcepts.nodes[0]?.id;
  if (firstId && !opening) setOpening(firstId);
  const id = asked ?? opening ?? null;
  const query = useQuery(ConceptQuery, { scheme: scheme.id, id: id ?? "" }, { enabled: id !== null });
  const concept = query.data?.scheme?.concept;
  const form = creating && <CreateForm scheme={scheme.id} onClose={() => setCreating(false)} />;

  if (!scheme.conceptCount && !asked) {
    const action = curator && (
      <Button variant="primary" icon="plus" onClick={() => setCreating(true)}>
        New top concept
      </Button>
    );
    return (
      <>
        <Empty icon="tree" title="This scheme has no concepts yet" action={action}>
          Start with its broadest headings, or import a file on the home page.
        </Empty>
        {form}
      </>
    );
  }
  return (
    <div className="with-sidebar schemes-concepts">
      <div className="schemes-side">
        <div className="schemes-find">
          <ConceptPicker
            scheme={scheme.id}
            label="Find a concept"
            hideLabel
            placeholder="Find a concept"
            onPick={({ id }) => showConcept(id)}
          />
          {curator && <Button icon="plus" label="New top concept" onClick={() => setCreating(true)} />}
        </div>
        <Tree scheme={scheme.id} selected={id} route={concept?.breadcrumbs[0] ?? []} />
        {curator && (
          <p className="small muted">
            To move a concept, drag it onto another, or use Ctrl+X and Ctrl+V. You see the effect first.
          </p>
        )}
      </div>
      <div aria-busy={query.isPlaceholderData}>
        <Loaded query={id === null && first.error ? { ...query, error: first.error } : query}>
          {() =>
            concept ? (
              <ConceptView key={concept.id} scheme={scheme} concept={concept} />
            ) : (
              <Empty title="This scheme has no such concept">
                It may have been deleted: the History tab will say. Choose another in the tree.
              </Empty>
            )
          }
        </Loaded>
      </div>
      {form}
    </div>
  );
}
