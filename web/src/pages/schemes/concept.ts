import { graphql, type ResultOf } from "@/api/client";
import { useWorkspace } from "@/api/workspace";
import { setParams } from "@/router";

const RowFields = graphql(`fragment RowFields on Concept { id label notation narrowerCount deprecated }`);
export type Row = ResultOf<typeof RowFields>;

export const SchemeQuery = graphql(`
  query Scheme($scheme: ID!) {
    scheme(id: $scheme) {
      id title description credit language order conceptCount collections
      costs { broader narrower related mapping depthScaling density sharedChild walkMappings }
    }
  }
`);
export type Scheme = NonNullable<ResultOf<typeof SchemeQuery>["scheme"]>;

export const ConceptQuery = graphql(
  `query Concept($scheme: ID!, $id: ID!) {
    scheme(id: $scheme) {
      concept(id: $id, follow: false) {
        ...RowFields
        scheme
        labels { text language kind }
        notes { text language kind }
        broaderLinks { scheme id label cost kind }
        relatedLinks { scheme id label cost kind }
        mappings { scheme id label cost kind }
        replacedBy { id label }
        breadcrumbs(first: 3) { ...RowFields }
      }
    }
  }`,
  [RowFields],
);
export type Concept = NonNullable<NonNullable<ResultOf<typeof ConceptQuery>["scheme"]>["concept"]>;
export type ConceptLink = Concept["mappings"][number];

export const Narrower = graphql(
  `query Narrower($scheme: ID!, $id: ID!, $top: Boolean!, $after: String) {
    scheme(id: $scheme) {
      topConcepts(first: 50, after: $after) @include(if: $top) {
        nodes { ...RowFields } totalCount pageInfo { hasNextPage endCursor }
      }
      concept(id: $id, follow: false) @skip(if: $top) {
        narrower(first: 50, after: $after) { nodes { ...RowFields } totalCount pageInfo { hasNextPage endCursor } }
      }
    }
  }`,
  [RowFields],
);

export const showConcept = (concept: string | null) => setParams({ concept, tab: null });
export const useCurator = () => useWorkspace().viewer.canEditSchemes;

/** The fields of collections that draw on a scheme. */
export function useUses(scheme: string) {
  return useWorkspace().collections.flatMap(({ id, fields }) =>
    fields.filter((field) => field.scheme === scheme).map(({ name }) => ({ collection: id, field: name })),
  );
}

/** An id to suggest for a name. */
export const slug = (name: string) =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-") ?? name.trim();
