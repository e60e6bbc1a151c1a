import "./why.css";
import { graphql, type ResultOf, useQuery, type VariablesOf } from "@/api/client";
import { percent, titled } from "@/format";
import { Link, links, setParams } from "@/router";
import { ButtonLink, caption, Dialog, Empty, Icon, Loaded, Plate, Prose, ScoreBar, Swatch, useFieldColour } from "@/ui";
import type { MatchesQuery } from "./queries";
import { stepTo } from "./view";

const Compared = graphql(`
  fragment Compared on Record { id collection title image values { field type text known terms { label } } }
`);

const WhyQuery = graphql(
  `
  query Why(
    $collection: ID!, $to: ID!, $id: ID!, $weights: [Weight!], $missing: Missing! = AVERAGE, $costs: TraversalCosts,
    $measure: Measure, $rarity: Boolean, $tuning: [TuningInput!]
  ) {
    collection(id: $collection) { record(id: $to) { ...Compared } }
    similar(
      collection: $collection, to: $to, where: [{ ids: [$id] }], weights: $weights, missing: $missing, costs: $costs,
      measure: $measure, rarity: $rarity, tuning: $tuning, first: 1
    ) {
      nodes {
        score coverage
        record { ...Compared }
        fields {
          field similarity contribution weight
          reason { text pairs { query { label } match { label } closeness walk { relation target sourceLabel targetLabel cost } } }
        }
      }
    }
  }
`,
  [Compared],
);

type Side = ResultOf<typeof Compared>;
type Explained = ResultOf<typeof WhyQuery>["similar"]["nodes"][number];
type Pair = Explained["fields"][number]["reason"]["pairs"][number];

const MOVES: Record<string, string> = { broader: "up", narrower: "down", related: "related", mapping: "mapped" };
const WALKS_AT_FIRST = 3;

export function Why({ asked, id }: { asked: VariablesOf<typeof MatchesQuery>; id: string }) {
  const { collection, to, weights, missing, costs, measure, rarity, tuning } = asked;
  const query = useQuery(
    WhyQuery,
    { collection, to, id, weights, missing, costs, measure, rarity, tuning },
    { keep: false },
  );
  return (
    <Dialog
      title="Why these are alike"
      wide
      onClose={() => setParams({ why: null }, { replace: true })}
      actions={
        <ButtonLink variant="primary" icon="similar" to={stepTo(id)}>
          More like this match
        </ButtonLink>
      }
    >
      <Loaded query={query}>
        {({
          collection: found,
          similar: {
            nodes: [match],
          },
        }) =>
          found?.record && match ? (
            <Comparison subject={found.record} match={match} />
          ) : (
            <Empty title="These two cannot be compared">Close this, and choose another match.</Empty>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Comparison({ subject, match }: { subject: Side; match: Explained }) {
  const colour = useFieldColour(subject.collection);
  const fields = match.fields.toSorted((a, b) => b.contribution - a.contribution);
  return (
    <div className="stack">
      <div className="why-top">
        <p className="muted">
          <strong className="similar-score">{percent(match.score)}</strong> alike
        </p>
        <div className="why-pair">
          <Heading record={subject} />
          <Heading record={match.record} />
        </div>
      </div>
      <ScoreBar collection={subject.collection} fields={match.fields} />
      {match.coverage < 0.995 && (
        <p className="small muted">{percent(match.coverage)} of what matters could be compared.</p>
      )}
      {fields.map(({ field, similarity, contribution, weight, reason }) => (
        <section key={field} className="why-field">
          <div>
            <h3>
              <Swatch colour={colour(field)} /> {titled(field)}
            </h3>
            <p className="small muted">
              {similarity === null ? "Not compared" : `${percent(similarity)} alike`}
              <br />
              {weight > 0 && `Gives ${Math.round(contribution * 100)} of ${Math.round(weight * 100)} points`}
            </p>
          </div>
          <div className="stack tight">
            <div className="why-pair">
              <p>
                <span className="clamp">{written(subject, field)}</span>
              </p>
              <p>
                <span className="clamp">{written(match.record, field)}</span>
              </p>
            </div>
            <p className="small muted">{reason.text}</p>
            <Walks pairs={reason.pairs.filter(({ walk }) => walk.length)} />
          </div>
        </section>
      ))}
    </div>
  );
}

function Heading({ record }: { record: Side }) {
  return (
    <div className="why-record">
      <Plate record={record} />
      <div>
        <h3>
          <Link to={links.record(record.collection, record.id)}>{record.title}</Link>
        </h3>
        <p className="small muted">{caption(record)}</p>
      </div>
    </div>
  );
}

function written({ values }: Side, field: string) {
  const value = values.find((each) => each.field === field);
  if (value?.type === "document") return <Prose text={value.text || "Not recorded"} />;
  return (
    (value?.type === "concepts" ? value.terms.map(({ label }) => label).join(" · ") : value?.text) || "Not recorded"
  );
}

function Walks({ pairs }: { pairs: Pair[] }) {
  const walks = pairs.map(({ query, match, closeness, walk }) => (
    <p key={`${query.label} ${match.label} ${walk.map(({ target }) => target)}`} className="why-walk small">
      <span className="chip accent">{walk[0]?.sourceLabel}</span>
      {walk.map(({ relation, target, targetLabel, cost }, index) => (
        <span key={target} className="why-step">
          <span className="muted">
            {MOVES[relation]}, costs {Number(cost.toPrecision(2))} <Icon name="arrow" />
          </span>
          <span className={index === walk.length - 1 ? "chip accent" : "chip"}>{targetLabel}</span>
        </span>
      ))}
      <strong>{percent(closeness)} close</strong>
    </p>
  ));
  return (
    <>
      {walks.slice(0, WALKS_AT_FIRST)}
      {walks.length > WALKS_AT_FIRST && (
        <details>
          <summary className="small">{walks.length - WALKS_AT_FIRST} more through the taxonomy</summary>
          <div className="stack tight">{walks.slice(WALKS_AT_FIRST)}</div>
        </details>
      )}
    </>
  );
}
