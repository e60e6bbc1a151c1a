import { useMemo, useState } from "react";
import { graphql, type ResultOf, useQuery } from "@/api/client";
import { count } from "@/format";
import { Link } from "@/router";
import { Empty, Loaded, seriesColour, useWidth } from "@/ui";
import { families, LABEL_HEIGHT, placed, type Spot } from "./layout";
import { narrowed, type Search } from "./view";

const MapQuery = graphql(`
  query TopicMap($collection: ID!, $search: String, $selected: [String!], $licences: [String!], $formats: [String!]) {
    topics(
      collection: $collection, search: $search, selected: $selected, licences: $licences, formats: $formats, first: 24
    ) { clusterMap { nodes { text count } links { source target strength } } }
  }
`);

const LETTER_WIDTH = 7;
const AREA_FOR_EACH = 10_500;
const LEAST_HEIGHT = 460;

const colour = (family = -1) => (family < 0 ? "var(--line-strong)" : seriesColour(family));

export function ClusterMap({ search }: { search: Search }) {
  const [measure, width] = useWidth();
  const query = useQuery(MapQuery, search);

  return (
    <Loaded query={query}>
      {({ topics: { clusterMap } }) =>
        clusterMap.nodes.length ? (
          <figure className="stack tight">
            <div className="topics-map" ref={measure}>
              {width > 0 && <Drawing map={clusterMap} width={width} selected={search.selected} />}
            </div>
            <figcaption className="small muted">
              A larger circle is a topic of more records, and a line joins topics that share records. Choose one to
              drill down.
            </figcaption>
          </figure>
        ) : (
          <Empty icon="tag" title="These records have no other topics">
            Remove a topic or a filter to see more.
          </Empty>
        )
      }
    </Loaded>
  );
}

interface Props {
  map: ResultOf<typeof MapQuery>["topics"]["clusterMap"];
  width: number;
  selected: string[];
}

function Drawing({ map: { nodes, links }, width, selected }: Props) {
  const [pointed, setPointed] = useState<number>();
  const height = Math.round(Math.max(LEAST_HEIGHT, (nodes.length * AREA_FOR_EACH) / width));
  const { spots, ties, family } = useMemo(() => {
    const at = (text: string) => nodes.findIndex((node) => node.text === text);
    const ties = links.map(({ source, target, strength }) => ({ from: at(source), to: at(target), strength }));
    const most = Math.max(3, ...nodes.map((node) => node.count));
    const sizes = nodes.map((node) => {
      const radius = Math.max(6, 19 * Math.sqrt(node.count / most));
      return { radius, reach: Math.max(radius, (node.text.length * LETTER_WIDTH) / 2) };
    });
    return { spots: placed(sizes, ties, width, height), ties, family: families(nodes.length, ties) };
  }, [nodes, links, width, height]);
  return (
    <svg width={width} height={height} aria-label="Map of topics">
      {ties.map(({ from, to, strength }) => (
        <line
          key={`${from} ${to}`}
          x1={spots[from]?.x}
          y1={spots[from]?.y}
          x2={spots[to]?.x}
          y2={spots[to]?.y}
          strokeWidth={1 + 2 * strength}
          className={pointed === from || pointed === to ? "topics-pointed" : undefined}
        />
      ))}
      {nodes.map((node, place) => {
        const { x, y, radius } = spots[place] as Spot;
        const words = `${node.text}, ${count(node.count, "record")}`;
        const [point, leave] = [() => setPointed(place), () => setPointed(undefined)];
        return (
          <Link
            key={node.text}
            to={narrowed({ topic: [...selected, node.text] })}
            aria-label={words}
            onPointerEnter={point}
            onPointerLeave={leave}
            onFocus={point}
            onBlur={leave}
          >
            <title>{words}</title>
            <circle cx={x} cy={y} r={radius} fill={colour(family[place])} />
            <text x={x} y={y + radius + LABEL_HEIGHT - 4}>
              {node.text}
            </text>
          </Link>
        );
      })}
    </svg>
  );
}
