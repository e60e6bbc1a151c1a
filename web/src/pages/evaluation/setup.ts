/** What is being tested, and against what. It lives in the URL, and every tab shares it. */
import { graphql, useQuery } from "@/api/client";
import { setParams, useJsonParam, useParams } from "@/router";

import type { Edit } from "../schemes/proposals";

export type Ranking = NonNullable<ReturnType<typeof graphql.scalar<"RankingInput">>>;
export type Truth = NonNullable<ReturnType<typeof graphql.scalar<"TruthInput">>>;
export type Task = NonNullable<Ranking["task"]>;

export interface Setup {
  task: Task;
  before: Ranking;
  after: Ranking;
  truth: Truth;
  /** An edit to a scheme, not yet made, which the ranking `after` sees and `before` does not. */
  edit?: { scheme: string; edits: Edit[] };
}

/** The setup, and whether this tab has been asked to run it. */
export function useSetup(): [Setup, boolean] {
  const given = useJsonParam("setup") as Partial<Setup> | undefined;
  return [{ task: "SIMILAR", before: {}, after: {}, truth: {}, ...given }, useParams().has("run")];
}

export const keep = (setup: Setup, run: boolean) => setParams({ setup: JSON.stringify(setup), run: run ? 1 : null });

const ChoicesQuery = graphql(`
  query EvaluationChoices($collection: ID!) {
    collection(id: $collection) { columns idColumn profiles { id options { weights { field weight } missing rarity } } }
    agreement(collection: $collection) { judged judges { name } }
  }
`);

/** What the forms can offer. It fails for anyone who may not evaluate the collection. */
export const useChoices = (collection: string) => useQuery(ChoicesQuery, { collection }, { shown: false });

export const isAdjusted = ({ profile, ...options }: Ranking) => Object.values(options).some((each) => each != null);

/** A ranking as the API takes it, with a name for the report. */
export function named(ranking: Ranking, task: Task, edit?: Setup["edit"]): Ranking {
  const name = [ranking.profile ?? "the usual ranking", isAdjusted(ranking) && "adjusted", edit && "with the edit"];
  return { ...ranking, ...edit, task, name: name.filter(Boolean).join(", ") };
}

export const forTask = (task: Task): Setup => ({ task, before: {}, after: {}, truth: {} });
