/** Centrality and communities, of the picture or of a whole scheme or collection. */

import { graphql, useQuery } from "@/api/client";
import { count, number } from "@/format";
import { setParams, useParams } from "@/router";
import { Loaded, Options, Select, Swatch, seriesColour } from "@/ui";
import { type GraphNode, NodeFields } from "./steps";

type Scope = { nodes?: string[]; within?: string[] };

const Central = graphql(
  `query Central($measure: CentralityMeasure!, $nodes: [ID!], $within: [ID!]) {
    centrality(measure: $measure, nodes: $nodes, within: $within, first: 8) { exact ranking { score node { ...NodeFields } } }
  }`,
  [NodeFields],
);

export const Groups = graphql(
  `query Groups($nodes: [ID!], $within: [ID!], $members: Int!) {
    communities(nodes: $nodes, within: $within, first: 8, members: $members) {
      totalCount communities { size nodes { id label } }
    }
  }`,
);

const MEASURES = {
  DEGREE: "Most links",
  PAGERANK: "Most influence (PageRank)",
  BETWEENNESS: "Most paths through it (betweenness)",
};

export function CentralNodes({ scope, onPick }: { scope: Scope; onPick: (node: GraphNode) => void }) {
  const asked = useParams().get("measure") ?? "";
  const measure = Object.hasOwn(MEASURES, asked) ? (asked as keyof typeof MEASURES) : "DEGREE";
  const query = useQuery(Central, { ...scope, measure }, { keep: false });
  return (
    <div className="stack tight">
      <Select
        label="Central by"
        hideLabel
        value={measure}
        onChange={(event) => setParams({ measure: event.target.value }, { replace: true })}
      >
        <Options of={MEASURES} />
      </Select>
      <Loaded query={query}>
        {({ centrality: { ranking, exact } }) => (
          <>
            <ol className="plain" aria-label="Most central">
              {ranking.map(({ node, score }) => (
                <li key={node.id}>
                  <button type="button" className="explorer-item" onClick={() => onPick(node)}>
                    <span className="grow">{node.label}</span>
                    <Bar share={score / (ranking[0]?.score || 1)} />
                    <span className="small muted numeric explorer-figure">
                      {measure === "DEGREE" ? number(score) : score.toPrecision(2)}
                    </span>
                  </button>
                </li>
              ))}
            </ol>
            {!exact && <p className="small muted">Estimated from a sample, because there is so much to measure.</p>}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Bar({ share }: { share: number }) {
  return (
    <span className="explorer-bar">
      <span style={{ width: `${share * 100}%` }} />
    </span>
  );
}

export function Communities({
  scope,
  members,
  onPick,
}: {
  scope: Scope;
  members: number;
  onPick: (ids: string[]) => void;
}) {
  const query = useQuery(Groups, { ...scope, members }, { keep: false });
  return (
    <Loaded query={query}>
      {({ communities: { communities, totalCount } }) => (
        <div className="stack tight">
          <p className="small muted">
            {totalCount
              ? `${count(totalCount, "group")} of closely linked nodes${totalCount > communities.length ? ", of which these are the largest" : ""}.`
              : "Nothing here is linked, so there are no groups."}
          </p>
          <ol className="plain" aria-label="Communities">
            {communities.map(({ size, nodes }, index) => (
              <li key={nodes[0]?.id}>
                <button type="button" className="explorer-item" onClick={() => onPick(nodes.map(({ id }) => id))}>
                  <Swatch colour={seriesColour(index)} />
                  <span className="grow explorer-line">
                    {nodes
                      .slice(0, 3)
                      .map(({ label }) => label)
                      .join(" · ")}
                  </span>
                  <span className="small muted numeric">{number(size)}</span>
                </button>
              </li>
            ))}
          </ol>
        </div>
      )}
    </Loaded>
  );
}
