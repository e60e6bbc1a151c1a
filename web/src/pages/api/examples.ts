import { hasTimelines, type Workspace } from "@/api/workspace";

export interface Example {
  title: string;
  query: string;
  variables?: object;
}

const OVERVIEW = `query Overview {
  collections {
    id
    recordCount
    fields { name type weight }
  }
  schemes { id conceptCount }
}
`;

const SIMILAR = `query MoreLikeThis($collection: ID!, $to: ID!) {
  similar(collection: $collection, to: $to, first: 3) {
    nodes {
      record { id title }
      score
      fields {
        field
        contribution
        reason { text }
      }
    }
  }
}
`;

const SEARCH = `query Search($collection: ID!, $words: String) {
  collection(id: $collection) {
    records(search: $words, first: 5) {
      totalCount
      nodes { id title cells }
      pageInfo { hasNextPage endCursor }
    }
  }
}
`;

const FACET = `query CountValues($collection: ID!, $field: String!) {
  collection(id: $collection) {
    facet(field: $field, first: 10) {
      values { label count }
      missing
    }
  }
}
`;

const TREE = `query TopOfScheme($scheme: ID!) {
  scheme(id: $scheme) {
    topConcepts(first: 5) {
      nodes {
        label
        narrower(first: 5) { nodes { id label } }
      }
    }
  }
}
`;

const PEOPLE = `query TypicalTimelines($collection: ID!) {
  typicalTimelines(collection: $collection, count: 3) {
    size
    episodes { label start end }
  }
}
`;

const PLAN = `query Plan($collection: ID!, $diagnosis: JSON) {
  recommendPathways(
    collection: $collection, diagnosis: $diagnosis, first: 1
  ) {
    cost
    unit
    steps { action { label } relevance }
  }
}
`;

/** Examples that run as they are, filled in from the first collection and one of its records. */
export function examplesFor({ collections, schemes }: Workspace, record?: { id: string; title: string }): Example[] {
  const collection = collections[0]?.id;
  const field = collections[0]?.fields.find(
    ({ type }) => !["text", "document", "place", "timeline"].includes(type),
  )?.name;
  const scheme = schemes[0]?.id;
  const [timed, stepped] = [collections.find(hasTimelines)?.id, collections.find(({ hasSteps }) => hasSteps)?.id];
  const examples = [
    record && field && { title: "More like this", query: SIMILAR, variables: { collection, to: record.id } },
    { title: "What is here", query: OVERVIEW },
    record && { title: "Search", query: SEARCH, variables: { collection, words: record.title } },
    field && { title: "Count values", query: FACET, variables: { collection, field } },
    scheme && { title: "Top of a scheme", query: TREE, variables: { scheme } },
    timed && { title: "Typical timelines", query: PEOPLE, variables: { collection: timed } },
    stepped && { title: "A plan", query: PLAN, variables: { collection: stepped, diagnosis: {} } },
  ];
  return examples.filter((example) => !!example);
}
