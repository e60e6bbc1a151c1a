import { useQuery as useCached } from "@tanstack/react-query";
import { graphql, type ResultOf, request, type VariablesOf } from "@/api/client";

const ReasonFields = graphql(`
  fragment Reason on StepReason {
    text drivers { field value }
    after timesFollowed timesPossible typicalDays outcomes { outcome count good }
  }
`);

export const IntakeQuery = graphql(`
  query Intake($collection: ID!) { collection(id: $collection) { diagnosisFields } }
`);

export const ClientQuery = graphql(`
  query Client($collection: ID!, $id: ID!) {
    collection(id: $collection) {
      record(id: $id) { id title values { field type text known boolean terms { label } } }
      pastPathway(record: $id) { outcome steps { position action { id label } } }
    }
  }
`);

export const PlansQuery = graphql(
  `
  query RecommendPathways(
    $collection: ID!, $to: ID, $diagnosis: JSON, $done: [ID!], $goodOnly: Boolean! = false,
    $budget: Float, $maxSteps: Int, $maxDistance: Float, $require: [ID!], $exclude: [ID!], $start: ID, $end: ID,
    $order: [ActionOrder!], $limits: [ActionLimit!], $swap: StepSwap,
    $relevance: RelevanceMethod, $distance: ActionDistance, $solver: Solver
  ) {
    recommendPathways(
      collection: $collection, to: $to, diagnosis: $diagnosis, done: $done, goodOnly: $goodOnly,
      budget: $budget, maxSteps: $maxSteps, maxDistance: $maxDistance, require: $require, exclude: $exclude,
      start: $start, end: $end, order: $order, limits: $limits, swap: $swap,
      relevance: $relevance, distance: $distance, solver: $solver
    ) {
      relevance cost unit distance optimal relevanceMethod evidence caveat drivers { field value }
      bounds { name owner used atMost atLeast default }
      steps { action { id label description } relevance stage startDay endDay reason { ...Reason } }
    }
  }
`,
  [ReasonFields],
);

export const TradeOffQuery = graphql(`
  query BudgetTradeOff(
    $collection: ID!, $to: ID, $diagnosis: JSON, $done: [ID!], $goodOnly: Boolean! = false,
    $maxSteps: Int, $maxDistance: Float, $require: [ID!], $exclude: [ID!], $start: ID, $end: ID,
    $order: [ActionOrder!], $limits: [ActionLimit!], $relevance: RelevanceMethod, $distance: ActionDistance, $solver: Solver
  ) {
    budgetTradeOff(
      collection: $collection, to: $to, diagnosis: $diagnosis, done: $done, goodOnly: $goodOnly,
      maxSteps: $maxSteps, maxDistance: $maxDistance, require: $require, exclude: $exclude,
      start: $start, end: $end, order: $order, limits: $limits, relevance: $relevance, distance: $distance, solver: $solver
    ) { budget pathway { relevance unit steps { action { id label } } } }
  }
`);

export const NextQuery = graphql(
  `
  query NextSteps(
    $collection: ID!, $to: ID, $diagnosis: JSON, $done: [ID!], $goodOnly: Boolean! = false, $relevance: RelevanceMethod
  ) {
    nextSteps(
      collection: $collection, to: $to, diagnosis: $diagnosis, done: $done, goodOnly: $goodOnly, relevance: $relevance, first: 6
    ) {
      action { id label } chance reason { ...Reason }
    }
  }
`,
  [ReasonFields],
);

export const AlikeQuery = graphql(`
  query SimilarClients($collection: ID!, $to: ID, $like: JSON, $weights: [Weight!]) {
    similar(collection: $collection, to: $to, like: $like, weights: $weights, first: 8) { nodes { id score } }
  }
`);

export const LinksQuery = graphql(`
  query ActionLinks($collection: ID!, $id: ID!) {
    collection(id: $collection) {
      action(id: $id) {
        predecessors(first: 6) { count other: earlier { id label } }
        successors(first: 6) { count other: later { id label } }
      }
    }
  }
`);

const ActionsQuery = graphql(`
  query Actions($collection: ID!, $after: String) {
    collection(id: $collection) {
      actions(first: 200, after: $after) {
        nodes { id label attributes evidenceOnly unit } pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export type Action = NonNullable<ResultOf<typeof ActionsQuery>["collection"]>["actions"]["nodes"][number];
export type Plan = ResultOf<typeof PlansQuery>["recommendPathways"][number];
export type Step = Plan["steps"][number];
export type Reason = ResultOf<typeof ReasonFields>;

type Asked = VariablesOf<typeof PlansQuery>;
export type Client = Pick<Asked, "collection" | "to" | "diagnosis" | "done">;
export type Brief = Omit<Asked, keyof Client>;

/** What each view of the page is given. */
export interface Case {
  client: Client;
  brief: Brief;
  /** Sets some parts of the brief. */
  change: (changed: Brief) => void;
  actions: Action[];
}

/** "Show this as GraphQL" would put a typed client in a link, so their queries are not listed. */
export const privately = ({ to }: Client) => ({ shown: !!to });

async function allActions(collection: string, after?: string | null): Promise<Action[]> {
  const page = (await request(ActionsQuery, { collection, after })).collection?.actions;
  const rest = page?.pageInfo.hasNextPage ? await allActions(collection, page.pageInfo.endCursor) : [];
  return [...(page?.nodes ?? []), ...rest];
}

export function useActions(collection: string): Action[] {
  const queryFn = async () => (await allActions(collection)).toSorted((a, b) => a.label.localeCompare(b.label));
  return useCached({ queryKey: ["actions", collection], queryFn, meta: { shown: false } }).data ?? [];
}
