import { graphql, type ResultOf, useQuery } from "@/api/client";
import { count, number, titled } from "@/format";
import { links, navigate, setParams, useParams } from "@/router";
import { Button, ButtonLink, Empty, Loaded, Options, PageHeader, Panel, Select, Swatch, seriesColour } from "@/ui";
import { NodePicker } from "./NodePicker";
import { CentralNodes, Communities } from "./patterns";
import { PAGE, pictureOf } from "./steps";
import { SavedViews } from "./views";
import { kindColour, relationWords } from "./words";

const Statistics = graphql(`
  query Statistics {
    graphStatistics { nodeCount edgeCount kinds { name owner count } relations { name owner count } }
  }
`);
type Statistics = ResultOf<typeof Statistics>["graphStatistics"];

/** Nodes and links. A larger graph is analysed whole only when someone asks for that. */
const QUICK_TO_ANALYSE = 30_000;
const EVERYTHING = "*";

/** The explorer with nothing on show: places to start from. */
export function Overview() {
  const query = useQuery(Statistics, {});
  return (
    <>
      <PageHeader title="Graph">Start from any concept or record, and follow its links.</PageHeader>
      <Loaded query={query}>
        {({ graphStatistics }) =>
          graphStatistics.nodeCount ? (
            <Starts statistics={graphStatistics} />
          ) : (
            <Empty
              icon="graph"
              title="There is nothing to explore yet"
              action={<ButtonLink to="/">Go to the home page</ButtonLink>}
            >
              Import a file there, or sign in to see what is not public.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Starts({ statistics }: { statistics: Statistics }) {
  const { nodeCount, edgeCount, kinds } = statistics;
  const schemes = kinds
    .filter(({ name }) => name === "Concept")
    .toSorted((a, b) => b.count - a.count)
    .map(({ owner }) => owner);
  const usual = nodeCount + edgeCount > QUICK_TO_ANALYSE ? (schemes[0] ?? EVERYTHING) : EVERYTHING;
  const asked = useParams().get("within");
  const within = asked ?? usual;
  const scope = within === EVERYTHING ? {} : { within: [within] };
  return (
    <div className="stack">
      <div className="explorer-start">
        <NodePicker
          label="Start from"
          placeholder="Type the name of a concept or a record"
          onPick={({ id }) => navigate(links.node(id))}
        />
        <Select
          label="Look for patterns in"
          value={within}
          onChange={(event) => setParams({ within: event.target.value })}
        >
          <option value={EVERYTHING}>Everything{usual === EVERYTHING ? "" : " (slower)"}</option>
          <Options of={schemes} name={(id) => `The scheme ${id}`} />
        </Select>
      </div>
      <SavedViews />
      <div className="explorer-panels">
        <Panel title="At the centre of things">
          <CentralNodes scope={scope} onPick={({ id }) => navigate(links.node(id))} />
        </Panel>
        <Panel title="Communities">
          {asked || usual === EVERYTHING ? (
            <Communities scope={scope} members={PAGE} onPick={(ids) => navigate(pictureOf(["add", ...ids]))} />
          ) : (
            <>
              <p className="muted">
                Groups of nodes that are more closely linked to each other than to the rest. In a graph of this size,
                finding them takes a few seconds.
              </p>
              <div>
                <Button onClick={() => setParams({ within })}>Find communities</Button>
              </div>
            </>
          )}
        </Panel>
        <Panel title={`${count(nodeCount, "node")}, ${count(edgeCount, "link")}`}>
          <Tallies label="Nodes by kind" tallies={kinds} name={titled} coloured />
          <Tallies label="Links by kind" tallies={statistics.relations} name={relationWords} />
        </Panel>
      </div>
    </div>
  );
}

function Tallies(props: {
  label: string;
  tallies: Statistics["kinds"];
  name: (name: string) => string;
  coloured?: boolean;
}) {
  const totals = new Map<string, number>();
  for (const { name, count } of props.tallies) totals.set(name, (totals.get(name) ?? 0) + count);
  return (
    <div>
      <p className="eyebrow">{props.label}</p>
      <ul className="plain explorer-tallies" aria-label={props.label}>
        {[...totals]
          .toSorted((a, b) => b[1] - a[1])
          .map(([name, total]) => (
            <li key={name} className="row">
              {props.coloured && <Swatch colour={seriesColour(kindColour(name, [...totals.keys()]))} />}
              <span className="grow">{props.name(name)}</span>
              <span className="muted numeric">{number(total)}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}
