import { graphql, type ResultOf } from "@/api/client";
import { count, number } from "@/format";
import { Panel, Table } from "@/ui";
import { IntervalPlot, Notes, QueryLink, TestFigures, Unjudged } from "./parts";
import { chance, fixed, interval, measureName, signed, TestFields } from "./words";

export const ComparisonFields = graphql(
  `
  fragment Compared on Comparison {
    better worse same
    difference { ...Test }
    differences { ...Test }
    moved { query title before after }
    after { notes }
  }
`,
  [TestFields],
);

type Compared = ResultOf<typeof ComparisonFields>;

const MOVES = 10;

/** The body of a verdict on two rankings. */
export function Summary({ found: { difference: test, differences, better, worse, same } }: { found: Compared }) {
  const unjudged = differences.find(({ measure }) => measure === "unj_10");
  return (
    <>
      <p>
        The quality of the top ten went from <b>{fixed(test.before)}</b> to <b>{fixed(test.after)}</b>
        {test.relative && Math.abs(test.relative) >= 0.0005 ? ` (${signed(test.relative * 100, 1)}%)` : ""}, where 1 is
        perfect. Of {count(better + worse + same, "query", "queries")}, {number(better)} got better, {number(worse)} got
        worse and {number(same)} stayed the same.
      </p>
      <Unjudged shares={[unjudged?.before, unjudged?.after]} />
      <IntervalPlot test={test} />
      <TestFigures test={test} cases="queries" />
    </>
  );
}

export function Details({ collection, found: { moved, differences, after } }: { collection: string; found: Compared }) {
  return (
    <>
      {moved.length > 0 && (
        <Panel title="The queries that moved most">
          <ul className="plain evaluation-moves">
            {moved.slice(0, MOVES).map(({ query, title, before, after }) => (
              <li key={query} className={after > before ? "evaluation-good" : "evaluation-bad"}>
                <span>
                  <QueryLink {...{ collection, query, title }} />
                </span>
                <svg className="evaluation-plot" height={16} aria-hidden="true">
                  <line className="evaluation-grid" x1="0" x2="100%" y1={8} y2={8} />
                  <line className="evaluation-span" x1={`${before * 100}%`} x2={`${after * 100}%`} y1={8} y2={8} />
                  <circle cx={`${after * 100}%`} cy={8} r={5} />
                </svg>
                <span className="numeric">
                  {fixed(before, 2)} → {fixed(after, 2)}
                </span>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      <Panel title="Every measure">
        <Table
          label="Differences by measure"
          rows={differences}
          rowKey={({ measure }) => measure}
          columns={[
            { title: "Measure", cell: ({ measure }) => measureName(measure) },
            { title: "Before", numeric: true, cell: ({ before }) => fixed(before) },
            { title: "After", numeric: true, cell: ({ after }) => fixed(after) },
            { title: "Change", numeric: true, cell: ({ difference }) => signed(difference) },
            { title: "95% interval", numeric: true, cell: (test) => interval(test) },
            { title: "p", numeric: true, cell: ({ pValue }) => chance(pValue) },
          ]}
        />
        <Notes notes={after.notes} />
      </Panel>
    </>
  );
}
