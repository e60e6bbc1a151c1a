import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { count } from "@/format";
import { Button, Checkbox, Empty, Loaded, type Option } from "@/ui";
import { slug, useCurator } from "./concept";
import { ConceptChoice, EditDialog } from "./form";
import { More } from "./More";
import type { Edit } from "./proposals";
import { usePropose } from "./Review";

const UnmatchedTerms = graphql(`
  query UnmatchedTerms($scheme: ID!, $after: String) {
    unmatchedTerms(scheme: $scheme, after: $after) {
      nodes { term count collections suggestions { concept label } }
      totalCount pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Terms({ scheme }: { scheme: string }) {
  const query = useQuery(UnmatchedTerms, { scheme });
  const [term, setTerm] = useState<string>();
  return (
    <>
      <Loaded query={query}>
        {({ unmatchedTerms: { totalCount } }) =>
          totalCount ? (
            <div className="stack schemes-narrow">
              <p className="muted">
                Records use {count(totalCount, "term")} that this scheme does not know, or that could mean several
                concepts. Say what a term means once, and every record that has it follows, in later imports too.
              </p>
              <ul className="plain schemes-list" aria-label="Unmatched terms">
                <Page scheme={scheme} onChoose={setTerm} />
              </ul>
            </div>
          ) : (
            <Empty icon="check" title="Every term is matched">
              If an import brings a term that names no concept, it will wait here for you to map it.
            </Empty>
          )
        }
      </Loaded>
      {term !== undefined && <MapForm scheme={scheme} term={term} onClose={() => setTerm(undefined)} />}
    </>
  );
}

function Page({
  scheme,
  after,
  onChoose,
}: {
  scheme: string;
  after?: string | null;
  onChoose: (term: string) => void;
}) {
  const propose = usePropose();
  const curator = useCurator();
  const query = useQuery(UnmatchedTerms, { scheme, after });
  return (
    <Loaded query={query}>
      {({ unmatchedTerms: { nodes, pageInfo } }) => (
        <>
          {nodes.map(({ term, count: records, collections, suggestions }) => (
            <li key={term}>
              <div className="grow">
                <b>{term}</b>
                <p className="small muted">
                  {count(records, "record")} in {collections.join(", ")}
                </p>
              </div>
              <div className="row">
                {suggestions.slice(0, 3).map(({ concept, label }) =>
                  curator ? (
                    <Button
                      key={concept}
                      compact
                      icon="arrow"
                      label={`Map ${term} to ${label}`}
                      onClick={() => propose({ scheme, edits: [{ mapTerm: { term, concept } }] })}
                    >
                      {label}
                    </Button>
                  ) : (
                    <span key={concept} className="chip">
                      {label}?
                    </span>
                  ),
                )}
                {curator && (
                  <Button compact variant="quiet" label={`Choose a concept for ${term}`} onClick={() => onChoose(term)}>
                    Choose a concept
                  </Button>
                )}
              </div>
            </li>
          ))}
          <More page={pageInfo}>{(after) => <Page {...{ scheme, after, onChoose }} />}</More>
        </>
      )}
    </Loaded>
  );
}

function MapForm({ scheme, term, onClose }: { scheme: string; term: string; onClose: () => void }) {
  const [chosen, setChosen] = useState<Option>();
  const [create, setCreate] = useState(false);
  const concept = create ? slug(term) : chosen?.id;
  const made: Edit[] = create
    ? [{ createConcept: { concept: slug(term), label: term, parents: chosen ? [chosen.id] : [] } }]
    : [];
  return (
    <EditDialog
      title={`What does “${term}” mean?`}
      {...{ scheme, onClose }}
      edits={concept ? [...made, { mapTerm: { term, concept } }] : undefined}
    >
      <ConceptChoice
        scheme={scheme}
        label={create ? "Put it under (optional)" : "It means"}
        value={chosen}
        onChange={setChosen}
      />
      <Checkbox
        label="It is missing from the scheme: make it a new concept"
        checked={create}
        onChange={(event) => setCreate(event.target.checked)}
      />
    </EditDialog>
  );
}
