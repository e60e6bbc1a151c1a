import "./topics.css";
import { useState } from "react";
import { graphql, type ResultOf, useMutation, useQuery } from "@/api/client";
import { type Collection, hasTopics, useWorkspace } from "@/api/workspace";
import { count, percent } from "@/format";
import { Link, links } from "@/router";
import { Button, Loaded, offerUndo, Panel, SchemeChoice, toastError } from "@/ui";
import { useSchemesFor } from "./schemes";
import { topicLink } from "./view";

const KeywordsQuery = graphql(`
  query Keywords($collection: ID!, $id: ID!) { collection(id: $collection) { record(id: $id) { keywords(first: 15) { text } } } }
`);

const SuggestionsQuery = graphql(`
  query SuggestedConcepts($collection: ID!, $id: ID!, $scheme: ID!) {
    suggestConcepts(collection: $collection, record: $id, scheme: $scheme, first: 4) {
      concept label score matchedLabel records { title }
    }
  }
`);

const Accept = graphql(`
  mutation AcceptConcept($collection: ID!, $id: ID!, $scheme: ID!, $concept: ID!) {
    acceptConcepts(collection: $collection, record: $id, scheme: $scheme, concepts: [$concept]) { revision }
  }
`);

interface Props {
  collection: Collection;
  id: string;
}

/** A record's keywords and, for those who may edit it, the concepts that its text suggests. */
export function RecordTopics({ collection, id }: Props) {
  const { viewer } = useWorkspace();
  const query = useQuery(KeywordsQuery, { collection: collection.id, id }, { enabled: hasTopics(collection) });
  const keywords = query.data?.collection?.record?.keywords ?? [];
  if (!query.data) return null;
  return (
    <div className="topics-record">
      {keywords.length > 0 && (
        <Panel title="Keywords">
          <div className="row tight">
            {keywords.map(({ text }) => (
              <Link key={text} className="chip" to={topicLink(collection.id, text)}>
                {text}
              </Link>
            ))}
          </div>
          <p className="small muted">Found in its text. Choose one to see the other records that have it.</p>
        </Panel>
      )}
      {viewer.editableCollections.includes(collection.id) && <Suggestions {...{ collection, id }} />}
    </div>
  );
}

function Suggestions({ collection, id }: Props) {
  const ids = useSchemesFor(collection, useWorkspace().viewer.canEditSchemes);
  const [scheme = ids[0] ?? "", setScheme] = useState<string>();
  const variables = { collection: collection.id, id, scheme };
  const query = useQuery(SuggestionsQuery, variables, { enabled: scheme !== "", keep: false });
  const accept = useMutation(Accept);
  const take = (concept: string) =>
    accept
      .mutateAsync({ ...variables, concept })
      .then(({ acceptConcepts }) => offerUndo(acceptConcepts.revision), toastError);
  if (!scheme) return null;
  return (
    <Panel title="Suggested concepts" actions={<SchemeChoice ids={ids} value={scheme} onChange={setScheme} />}>
      <Loaded query={query}>
        {({ suggestConcepts: found }) =>
          found.length ? (
            <ul className="plain stack tight">
              {found.map((each) => (
                <li key={each.concept} className="row">
                  <div className="grow">
                    <Link to={links.concept(scheme, each.concept)}>{each.label}</Link>{" "}
                    <span className="small muted">· {percent(each.score)}</span>
                    <p className="small muted">{grounds(each)}</p>
                  </div>
                  <Button
                    compact
                    icon="check"
                    label={`Accept ${each.label}`}
                    disabled={accept.isPending}
                    onClick={() => take(each.concept)}
                  >
                    Accept
                  </Button>
                </li>
              ))}
            </ul>
          ) : (
            <p className="small muted">
              Nothing in its text, or in records like it, points to another concept of this scheme.
            </p>
          )
        }
      </Loaded>
      {!collection.fields.some((field) => field.scheme === scheme) && (
        <p className="small muted">Accepting one gives the collection a new field for this scheme.</p>
      )}
    </Panel>
  );
}

function grounds({ matchedLabel, records }: ResultOf<typeof SuggestionsQuery>["suggestConcepts"][number]): string {
  const [nearest, ...others] = records;
  const more = others.length ? ` and ${count(others.length, "other similar record")} have` : ", a similar record, has";
  return [matchedLabel && `Its text mentions “${matchedLabel}”.`, nearest && `“${nearest.title}”${more} it.`]
    .filter(Boolean)
    .join(" ");
}
