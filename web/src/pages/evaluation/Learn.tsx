import { useState } from "react";
import { graphql, type ResultOf, useMutation, useQuery } from "@/api/client";
import { type Collection, useWorkspace } from "@/api/workspace";
import { percent, titled } from "@/format";
import { Button, Input, Notice, Panel, Swatch, Table, toast, useFieldColour } from "@/ui";
import { tuningWords } from "../similar/view";
import { Bench, useRun } from "./Bench";
import { ComparisonFields, Details, Summary } from "./Comparison";
import { toneOf, Verdict } from "./parts";
import { named, useChoices } from "./setup";
import { fixed, interval, signed } from "./words";

/** Without `saveAs` it stores nothing, so it can be run and cached like a query. */
const LearnQuery = graphql(
  `
  mutation LearnWeights($collection: ID!, $start: RankingInput, $truth: TruthInput) {
    learnRanking(collection: $collection, start: $start, truth: $truth) {
      improved html
      options {
        weights { field weight }
        missing measure rarity varyBy atMost fold
        costs { broader narrower related mapping depthScaling density sharedChild walkMappings }
        tuning { field scale curve queryShare byWord }
        timeline { categories depth metric gapCost durationWeight gapDays furtherAlong }
      }
      folds { weights { field weight } }
      againstStart { ...Compared }
      againstEqual { difference { before difference low high } }
    }
  }
`,
  [ComparisonFields],
);

const Save = graphql(`
  mutation SaveLearned(
    $collection: ID!, $id: ID!, $weights: [Weight!], $missing: Missing, $costs: TraversalCosts, $measure: Measure,
    $rarity: Boolean, $varyBy: String, $atMost: Int, $fold: Float, $timeline: TimelineOptionsInput,
    $tuning: [TuningInput!]
  ) {
    saveProfile(
      collection: $collection, id: $id, weights: $weights, missing: $missing, costs: $costs, measure: $measure,
      rarity: $rarity, varyBy: $varyBy, atMost: $atMost, fold: $fold, timeline: $timeline, tuning: $tuning
    ) { id }
  }
`);

type Learned = ResultOf<typeof LearnQuery>["learnRanking"];

const INVITATION = {
  title: "Let the right answers set the sliders",
  text: "Kinpath looks for the weights that rank best, then tries them on queries that it did not learn from. Nothing changes unless you save them.",
};

export function Learn({ collection }: { collection: Collection }) {
  const [{ task, before, truth }, options] = useRun(collection.id);
  const query = useQuery(LearnQuery, { collection: collection.id, start: named(before, task), truth }, options);
  return (
    <Bench {...{ collection, query }} labels={["Start from"]} action="Learn weights" invitation={INVITATION}>
      {({ learnRanking: learned }) => {
        const equal = learned.againstEqual.difference;
        return (
          <>
            <Verdict
              title={learned.improved ? "The learned weights do better" : "Learning gave no clear gain"}
              tone={toneOf(learned.againstStart.difference)}
              report={{ name: `${collection.id}-learning`, html: learned.html }}
            >
              <Summary found={learned.againstStart} />
              <p className="small muted">
                Each query was ranked by weights learned without it. Equal weights score {fixed(equal.before)}, and
                learning differs from that by {signed(equal.difference)}
                {equal.low !== null && ` (${interval(equal)})`}.
              </p>
            </Verdict>
            <Weights collection={collection} learned={learned} />
            <Details collection={collection.id} found={learned.againstStart} />
          </>
        );
      }}
    </Bench>
  );
}

function shareOf({ weights }: Learned["folds"][number], field: string): number {
  const total = weights?.reduce((sum, { weight }) => sum + weight, 0) || 1;
  return (weights?.find((each) => each.field === field)?.weight ?? 0) / total;
}

function Weights({
  collection: { id: collection, fields },
  learned: { options, folds, improved },
}: {
  collection: Collection;
  learned: Learned;
}) {
  const colour = useFieldColour(collection);
  const mayEdit = useWorkspace().viewer.editableCollections.includes(collection);
  const profiles = useChoices(collection).data?.collection?.profiles;
  const [name, setName] = useState("");
  const save = useMutation(Save);
  const id = name.trim();
  const rows = (options.weights ?? []).toSorted((a, b) => b.weight - a.weight).map(({ field }) => field);
  const unweighed = fields
    .filter((field) => field.weight && !rows.includes(field.name))
    .map((field) => titled(field.name));
  const costs = Object.entries(options.costs ?? {}).filter(([, value]) => value !== null);
  function spread(field: string) {
    const shares = folds.map((fold) => shareOf(fold, field));
    return `${percent(Math.min(...shares))} to ${percent(Math.max(...shares))}`;
  }
  return (
    <Panel title="What was learned">
      <Table
        label="Learned weights"
        rows={rows}
        rowKey={(field) => field}
        columns={[
          {
            title: "Field",
            cell: (field) => (
              <>
                <Swatch colour={colour(field)} /> {titled(field)}
              </>
            ),
          },
          {
            title: "Share of the score",
            cell: (field) => (
              <div className="evaluation-share">
                <span className="numeric">{percent(shareOf(options, field))}</span>
                <div className="score-bar">
                  <span style={{ width: percent(shareOf(options, field)), background: colour(field) }} />
                </div>
              </div>
            ),
          },
          { title: `Range in ${folds.length} trials`, numeric: true, cell: spread },
          { title: "Compared", cell: (field) => tuningWords(options.tuning?.find((each) => each.field === field)) },
        ]}
      />
      <p className="small muted">
        A wide range means that the right answers do not settle that weight.
        {costs.length > 0 && ` Costs in the scheme: ${costs.map((each) => each.join(" ")).join(", ")}.`}
        {unweighed.length > 0 && ` Kept out of the learning, so off in a saved profile: ${unweighed.join(", ")}.`}
      </p>
      {!improved && (
        <Notice tone="warning">
          These are not clearly better than what you started from. Keep that, or gather more judgements and learn again.
        </Notice>
      )}
      {mayEdit && (
        <form
          className="row evaluation-save"
          onSubmit={(event) => {
            event.preventDefault();
            save.mutate({ ...options, collection, id }, { onSuccess: () => toast(`Saved the profile “${id}”.`) });
          }}
        >
          <Input label="Name for the profile" required value={name} onChange={({ target }) => setName(target.value)} />
          <Button type="submit" icon="save" disabled={save.isPending}>
            {profiles?.some((each) => each.id === id) ? "Replace the profile" : "Save as a profile"}
          </Button>
        </form>
      )}
      {save.error && <Notice tone="danger">{save.error.message}</Notice>}
    </Panel>
  );
}
