import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { hasDocuments, useWorkspace } from "@/api/workspace";
import { count, titled } from "@/format";
import { Button, Notice, Panel } from "@/ui";
import { Finding } from "./Finding";
import { HitFields } from "./view";

const ResourcesQuery = graphql(
  `
  query Resources($collection: ID!, $scheme: ID, $concept: ID, $about: String, $first: Int!) {
    resources(collection: $collection, scheme: $scheme, concept: $concept, about: $about, first: $first) {
      totalCount nodes { ...Hit }
    }
  }
`,
  [HitFields],
);

const FEW = 3;
const MANY = 20;

type Subject = { scheme: string; concept: string } | { about: string };

/** What each collection of documents has on a concept, or with all of some words. Absent if there is nothing. */
export function Resources(subject: Subject) {
  return useWorkspace()
    .collections.filter(hasDocuments)
    .map(({ id }) => <Shelf key={id + JSON.stringify(subject)} collection={id} subject={subject} />);
}

function Shelf({ collection, subject }: { collection: string; subject: Subject }) {
  const [first, setFirst] = useState(FEW);
  const { data, error } = useQuery(ResourcesQuery, { collection, ...subject, first });
  if (error) return <Notice tone="warning">Resources could not be looked up. {error.message}</Notice>;
  if (!data?.resources.totalCount) return null;
  const { totalCount, nodes } = data.resources;
  const actions =
    first === FEW && totalCount > FEW ? (
      <Button compact variant="quiet" onClick={() => setFirst(MANY)}>
        Show {totalCount > MANY ? `the best ${MANY}` : `all ${totalCount}`}
      </Button>
    ) : (
      <span className="small muted">{count(totalCount, "record")}</span>
    );
  return (
    <Panel title={`Resources in ${titled(collection)}`} actions={actions}>
      <div className="topics-resources">
        {nodes.map((hit) => (
          <Finding key={hit.id} {...{ collection, hit }} />
        ))}
      </div>
    </Panel>
  );
}
