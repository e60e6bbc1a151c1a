import { graphql, type ResultOf } from "@/api/client";

const Plotted = graphql(`
  fragment Plotted on Record {
    id collection title image
    values(types: ["category", "period", "place"]) { field type text known period { startYear endYear } latitude longitude }
  }
`);

export const MatchesQuery = graphql(
  `
  query MoreLikeThis(
    $collection: ID!, $to: ID!, $weights: [Weight!], $where: [Filter!], $missing: Missing! = AVERAGE, $costs: TraversalCosts,
    $measure: Measure, $rarity: Boolean, $varyBy: String, $atMost: Int, $fold: Float, $first: Int!,
    $tuning: [TuningInput!]
  ) {
    similar(
      collection: $collection, to: $to, weights: $weights, where: $where, missing: $missing, costs: $costs,
      measure: $measure, rarity: $rarity, varyBy: $varyBy, atMost: $atMost, fold: $fold, tuning: $tuning, first: $first
    ) {
      pageInfo { hasNextPage }
      nodes { id score duplicateCount fields { field contribution } record { ...Plotted } }
    }
  }
`,
  [Plotted],
);

export const SubjectQuery = graphql(
  `
  query Subject($collection: ID!, $to: ID!) {
    collection(id: $collection) { record(id: $to) { ...Plotted filled: values { field known } } }
  }
`,
  [Plotted],
);

export type Match = ResultOf<typeof MatchesQuery>["similar"]["nodes"][number];
export type PlottedRecord = ResultOf<typeof Plotted>;
