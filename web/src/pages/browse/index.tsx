import { useState } from "react";
import { graphql, useQuery, type VariablesOf } from "@/api/client";
import { type Collection, useWorkspace } from "@/api/workspace";
import { Facets } from "@/filters/Facets";
import { FilterChips } from "@/filters/FilterChips";
import { useWhere } from "@/filters/where";
import { count, titled } from "@/format";
import { links, setParams, useParams } from "@/router";
import {
  Aside,
  Button,
  ButtonLink,
  CaptionFields,
  CollectionSwitch,
  Empty,
  Loaded,
  PageHeader,
  RecordCard,
  SearchBox,
  useSearch,
  WithCollection,
} from "@/ui";
import { NewRecord } from "../record/NewRecord";
import { DeleteCollection } from "./DeleteCollection";

const RecordsQuery = graphql(
  `
  query Records($collection: ID!, $search: String, $where: [Filter!], $after: String) {
    collection(id: $collection) {
      records(search: $search, where: $where, first: 24, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { ...Caption }
      }
    }
  }
`,
  [CaptionFields],
);

export default function BrowsePage() {
  return <WithCollection>{(collection) => <Browse key={collection.id} collection={collection} />}</WithCollection>;
}

function Browse({ collection: { id, description } }: { collection: Collection }) {
  const variables = { collection: id, search: useSearch(), where: useWhere() };
  const query = useQuery(RecordsQuery, variables);
  const { viewer } = useWorkspace();
  const mayEdit = viewer.editableCollections.includes(id);
  const [adding, setAdding] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const total = query.data?.collection?.records.totalCount;
  return (
    <>
      <PageHeader
        eyebrow="Browse"
        title={titled(id)}
        actions={
          <>
            <CollectionSwitch value={id} />
            {mayEdit && (
              <Button icon="plus" onClick={() => setAdding(true)}>
                New record
              </Button>
            )}
            {viewer.canAdminister && (
              <Button icon="trash" label="Delete this collection" onClick={() => setDeleting(true)} />
            )}
          </>
        }
      >
        {description}
      </PageHeader>
      {adding && <NewRecord collection={id} onClose={() => setAdding(false)} />}
      {deleting && <DeleteCollection collection={id} onClose={() => setDeleting(false)} />}
      <div className="with-sidebar">
        <Aside label="Filters">
          <Facets collection={id} search={variables.search} />
        </Aside>
        <section className="stack" aria-busy={query.isFetching}>
          <h2 className="visually-hidden">Records</h2>
          <SearchBox label="Search the records" placeholder="Search titles, names, subjects…" />
          <div className="row">
            <span className="muted" role="status">
              {total === undefined ? "" : count(total, "record")}
            </span>
            <FilterChips collection={id} />
          </div>
          {total === 0 ? (
            <Empty title="No record fits" action={<ButtonLink to={links.browse(id)}>Start again</ButtonLink>}>
              Try fewer words, or remove a filter.
            </Empty>
          ) : (
            <div className="cards">
              <Cards variables={variables} page={1} />
            </div>
          )}
        </section>
      </div>
    </>
  );
}

/** One page of cards, and then either the next page or the button that asks for it. */
function Cards({ variables, page }: { variables: VariablesOf<typeof RecordsQuery>; page: number }) {
  const pages = Number(useParams().get("pages") ?? 1);
  const query = useQuery(RecordsQuery, variables, { shown: page === 1 });
  const records = query.error ? undefined : query.data?.collection?.records;
  if (!records)
    return (
      <div className="cards-row">
        <Loaded query={query}>{() => null}</Loaded>
      </div>
    );
  const { hasNextPage, endCursor } = records.pageInfo;
  return (
    <>
      {records.nodes.map((record) => (
        <RecordCard key={record.id} record={record}>
          <ButtonLink compact variant="quiet" icon="similar" to={links.similar(record.collection, record.id)}>
            More like this
          </ButtonLink>
        </RecordCard>
      ))}
      {hasNextPage &&
        (page < pages && !query.isPlaceholderData ? (
          <Cards variables={{ ...variables, after: endCursor }} page={page + 1} />
        ) : (
          <div className="cards-row">
            <Button onClick={() => setParams({ pages: page + 1 }, { replace: true })}>Show more records</Button>
          </div>
        ))}
    </>
  );
}
