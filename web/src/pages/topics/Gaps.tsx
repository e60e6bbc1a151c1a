import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import type { Collection } from "@/api/workspace";
import { count } from "@/format";
import { Link, setParams, useParams } from "@/router";
import { Button, Empty, Loaded, type Option, SchemeChoice } from "@/ui";
import { slug, useCurator } from "../schemes/concept";
import { ConceptChoice, EditDialog } from "../schemes/form";
import { Reviewing } from "../schemes/Review";
import { useSchemesFor } from "./schemes";
import { topicLink } from "./view";

const GapsQuery = graphql(`
  query MissingKeywords($collection: ID!, $scheme: ID!) {
    missingKeywords(collection: $collection, scheme: $scheme, first: 30) { text count }
  }
`);

/** Frequent keywords that a scheme has no name for. */
export function Gaps({ collection }: { collection: Collection }) {
  const curator = useCurator();
  const ids = useSchemesFor(collection, true);
  const scheme = useParams().get("scheme") ?? ids[0] ?? "";
  const query = useQuery(GapsQuery, { collection: collection.id, scheme }, { keep: false });
  const [adding, setAdding] = useState<string>();
  return (
    <Reviewing>
      <div className="stack">
        <div className="row spread">
          <p className="muted">
            Keywords from the whole collection that the scheme has no name for.{!curator && " A curator can add them."}
          </p>
          <SchemeChoice ids={ids} value={scheme} onChange={(scheme) => setParams({ scheme })} />
        </div>
        <Loaded query={query}>
          {({ missingKeywords }) =>
            missingKeywords.length ? (
              <ul className="plain topics-gaps" aria-label="Keywords that the scheme lacks">
                {missingKeywords.map(({ text, count: records }) => (
                  <li key={text} className="row">
                    <span className="grow">
                      <Link to={topicLink(collection.id, text)}>{text}</Link>{" "}
                      <span className="small muted">{count(records, "record")}</span>
                    </span>
                    {curator && (
                      <Button compact variant="quiet" icon="plus" label={`Add ${text}`} onClick={() => setAdding(text)}>
                        Add
                      </Button>
                    )}
                  </li>
                ))}
              </ul>
            ) : (
              <Empty icon="check" title="Nothing is missing">
                The scheme names every keyword that two records share. Look again after the next import.
              </Empty>
            )
          }
        </Loaded>
      </div>
      {adding && <AddForm scheme={scheme} label={adding} onClose={() => setAdding(undefined)} />}
    </Reviewing>
  );
}

function AddForm({ scheme, label, onClose }: { scheme: string; label: string; onClose: () => void }) {
  const [parent, setParent] = useState<Option>();
  const edits = [{ createConcept: { concept: slug(label), label, parents: parent ? [parent.id] : [] } }];
  return (
    <EditDialog title={`Make “${label}” a concept`} {...{ scheme, edits, onClose }}>
      <ConceptChoice scheme={scheme} label="Put it under (optional)" value={parent} onChange={setParent} />
    </EditDialog>
  );
}
