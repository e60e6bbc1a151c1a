import { graphql, useQuery } from "@/api/client";
import type { Collection } from "@/api/workspace";
import { Notice } from "@/ui";
import { Bench, useRun } from "./Bench";
import { ComparisonFields, Details, Summary } from "./Comparison";
import { toneOf, Verdict } from "./parts";
import { named } from "./setup";

const CompareQuery = graphql(
  `
  query DidMyChangeHelp($collection: ID!, $before: RankingInput, $after: RankingInput!, $truth: TruthInput) {
    compareRankings(collection: $collection, before: $before, after: $after, truth: $truth) { ...Compared html }
  }
`,
  [ComparisonFields],
);

const ANSWERS = {
  good: "Yes, your change helped",
  bad: "No, your change made it worse",
  unclear: "There is no clear difference",
};
const OF_AN_EDIT = {
  title: "Would this edit help?",
  text: "Say what counts as a right answer, then compare. The same queries are answered with the scheme as it is and as it would be.",
};
const INVITATION = {
  title: "Try a change before you keep it",
  text: "Say what counts as a right answer, then move a slider or choose a saved profile. Both rankings answer the same queries, and you see which did better.",
};

export function Compare({ collection }: { collection: Collection }) {
  const [{ task, before, after, truth, edit }, options] = useRun(collection.id);
  const variables = { collection: collection.id, before: named(before, task), after: named(after, task, edit), truth };
  const query = useQuery(CompareQuery, variables, options);
  const blind = edit && collection.fields.some(({ name, scheme }) => scheme === edit.scheme && name === truth.column);
  return (
    <Bench
      {...{ collection, query }}
      labels={["Before", "After"]}
      action="Compare"
      invitation={edit ? OF_AN_EDIT : INVITATION}
    >
      {({ compareRankings: found }) => {
        const tone = toneOf(found.difference);
        const untested = found.difference.pValue === null && "The queries are too few, or too alike, to tell";
        const title = found.better + found.worse ? untested || ANSWERS[tone] : "Your change made no difference";
        return (
          <>
            <Verdict {...{ title, tone }} report={{ name: `${collection.id}-comparison`, html: found.html }}>
              {blind && (
                <Notice tone="warning">
                  The right answers come from a field that your edit affects, and the rankings may not use it. Choose
                  another field, or judgements, to see what the edit does.
                </Notice>
              )}
              <Summary found={found} />
            </Verdict>
            <Details collection={collection.id} found={found} />
          </>
        );
      }}
    </Bench>
  );
}
