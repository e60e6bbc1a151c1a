import { graphql, useQuery } from "@/api/client";
import { type Collection, useWorkspace } from "@/api/workspace";
import { setParams, useParams } from "@/router";
import { Aside, Button, Checkbox, Empty, Loaded, NotAllowed, TextArea } from "@/ui";
import { Sitting } from "./Sitting";
import { forTask, isAdjusted, keep, named, useChoices, useSetup } from "./setup";
import { TaskChoice } from "./TaskChoice";

const PoolsQuery = graphql(`
  query Pools($collection: ID!, $rankings: [RankingInput!], $queries: [String!], $first: Int!) {
    judgingPools(collection: $collection, rankings: $rankings, queries: $queries, first: $first) {
      query search candidates { grade record { id } }
    }
  }
`);

const DRAW = 10;

export function Judge({ collection }: { collection: Collection }) {
  if (useWorkspace().viewer.editableCollections.includes(collection.id)) return <Pooling collection={collection} />;
  return (
    <NotAllowed>Judging needs an editor’s token for this collection. Your grades go under the token’s name.</NotAllowed>
  );
}

function Pooling({ collection }: { collection: Collection }) {
  const params = useParams();
  const [{ task, before, after, edit }] = useSetup();
  const profiles = useChoices(collection.id).data?.collection?.profiles ?? [];
  const searching = task === "SEARCH";
  const offered = [
    { key: "usual", label: "The usual ranking", ranking: {} },
    ...(searching ? [] : profiles).map(({ id }) => ({ key: `profile:${id}`, label: id, ranking: { profile: id } })),
    ...Object.entries({ before, after })
      .filter(([, ranking]) => isAdjusted(ranking))
      .map(([key, ranking]) => ({ key, label: `Your “${key}” settings`, ranking })),
    ...(edit ? [{ key: "edit", label: "With your edit", ranking: edit }] : []),
  ];
  const without = params.getAll("without");
  const rankings = offered.filter(({ key }) => !without.includes(key)).map(({ ranking }) => named(ranking, task));
  const searches = params.getAll("search");
  const first = Number(params.get("first")) || DRAW;
  const variables = { collection: collection.id, rankings, queries: searching ? searches : undefined, first };
  const ready = rankings.length > 0 && (!searching || searches.length > 0);
  const query = useQuery(PoolsQuery, variables, { enabled: ready, keep: false });
  const more = searching || first >= collection.recordCount ? undefined : () => setParams({ first: first + DRAW });
  return (
    <div className="with-sidebar evaluation-bench">
      <Aside label="What to judge">
        <TaskChoice collection={collection} value={task} onChange={(task) => keep({ ...forTask(task), edit }, false)} />
        <fieldset className="evaluation-pooled">
          <legend>Mix the top ten of</legend>
          {offered.map(({ key, label }) => (
            <Checkbox
              key={key}
              label={label}
              checked={!without.includes(key)}
              onChange={({ target }) =>
                setParams({ without: target.checked ? without.filter((each) => each !== key) : [...without, key] })
              }
            />
          ))}
        </fieldset>
        {searching && (
          <form
            className="stack tight"
            action={(form) =>
              setParams({
                search: String(form.get("searches"))
                  .split("\n")
                  .map((line) => line.trim()),
              })
            }
          >
            <TextArea label="Searches, one on each line" name="searches" rows={5} defaultValue={searches.join("\n")} />
            <Button type="submit">Judge these searches</Button>
          </form>
        )}
        <p className="small muted">
          Matches come in a random order, with no sign of which ranking found them or what other judges said. Each grade
          is saved at once, so stop whenever you like.
        </p>
      </Aside>
      {ready ? (
        <Loaded query={query}>
          {({ judgingPools }) => (
            <Sitting
              key={JSON.stringify(variables)}
              collection={collection.id}
              pools={judgingPools}
              {...{ rankings, more }}
            />
          )}
        </Loaded>
      ) : (
        <Empty icon="check" title="Choose what to judge">
          {rankings.length ? "List a few searches that your users make." : "Tick at least one ranking."}
        </Empty>
      )}
    </div>
  );
}
