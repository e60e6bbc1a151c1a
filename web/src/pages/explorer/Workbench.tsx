import type { Core } from "cytoscape";
import { type RefObject, useMemo, useRef } from "react";
import { useQuery } from "@/api/client";
import { count } from "@/format";
import { setParams, useParams, useTab } from "@/router";
import { Swatch, seriesColour, Tabs } from "@/ui";
import { Canvas } from "./Canvas";
import { adjacent, type Graph, type Marks } from "./graph";
import { Inspector } from "./Inspector";
import type { Layout } from "./layouts";
import { NodeList } from "./NodeList";
import { CentralNodes, Communities, Groups } from "./patterns";
import { LONGEST_PAGE, type Pins, setPins, type Taken } from "./steps";
import { kindColour } from "./words";

const TABS = [
  { id: "selected", label: "Selected" },
  { id: "list", label: "List" },
  { id: "patterns", label: "Patterns" },
] as const;

/** With more nodes than this, they are drawn smaller. */
const BUSY = 80;

interface Props {
  core: RefObject<Core | null>;
  graph: Graph;
  taken: Taken[];
  layout: Layout;
  pins: Pins;
  /** The node that is selected until someone chooses another. */
  first?: string;
}

/** The canvas, and the panel beside it. */
export function Workbench({ core, graph, taken, layout, pins, first }: Props) {
  const params = useParams();
  const side = useRef<HTMLElement>(null);
  const tab = useTab(TABS);
  const named = (id?: string | null) => graph.nodes.find((node) => node.id === id);
  const selected = named(params.get("selected")) ?? named(first) ?? graph.nodes[0];
  const select = (id?: string) => setParams({ selected: id }, { replace: true });
  const show = (tab: string) => setParams({ tab }, { replace: true });

  const scope = { nodes: graph.nodes.map(({ id }) => id) };
  const groups = useQuery(Groups, { ...scope, members: LONGEST_PAGE }, { enabled: tab === "patterns", keep: false });
  const communities = tab === "patterns" ? groups.data?.communities.communities : undefined;
  const community = new Map(communities?.flatMap(({ nodes }, index) => nodes.map(({ id }) => [id, index])));
  const kinds = [...new Set(graph.nodes.map(({ kind }) => kind))];
  const neighbours = useMemo(() => adjacent(graph), [graph]);
  const marks: Marks = ({ id, kind }) => ({
    colour: communities ? (community.get(id) ?? -1) : kindColour(kind, kinds) % 8,
    size: Math.min(8 + 4.5 * Math.sqrt(neighbours.get(id)?.size ?? 0), 34) * (graph.nodes.length > BUSY ? 0.7 : 1),
  });

  function togglePin(id: string) {
    const changed = new Map(pins);
    if (!changed.delete(id) && core.current) changed.set(id, core.current.getElementById(id).position());
    setPins(changed);
  }

  function inspect() {
    show("selected");
    side.current?.querySelector<HTMLElement>("[role=tab]")?.focus();
  }

  const route = taken.findLast(({ outcome }) => outcome?.route)?.outcome?.route ?? [];
  return (
    <div className="explorer-bench">
      <div className="explorer-picture">
        <Canvas {...{ core, graph, marks, layout, pins, route }} selected={selected?.id} onSelect={select} />
        <div className="row small muted explorer-legend">
          <span role="status">
            {count(graph.nodes.length, "node")}, {count(graph.edges.length, "link")}
          </span>
          {communities ? (
            <span>Coloured by community</span>
          ) : (
            kinds.map((kind) => (
              <span key={kind}>
                <Swatch colour={seriesColour(kindColour(kind, kinds))} /> {kind}
              </span>
            ))
          )}
          <span className="explorer-hint">Double-click to expand, drag to pin, zoom for more names</span>
        </div>
      </div>
      <aside ref={side} className="explorer-side" aria-label="About the picture">
        <Tabs label="About the picture" tabs={TABS} value={tab} onChange={show}>
          {tab === "selected" && selected && (
            <Inspector
              node={selected}
              graph={graph}
              taken={taken}
              pinned={pins.has(selected.id)}
              onPin={() => togglePin(selected.id)}
            />
          )}
          {tab === "list" && <NodeList {...{ graph, marks, pins, selected }} onSelect={select} onInspect={inspect} />}
          {tab === "patterns" && (
            <div className="stack">
              <h2>Central in this picture</h2>
              <CentralNodes scope={scope} onPick={({ id }) => select(id)} />
              <h2>Communities</h2>
              <Communities scope={scope} members={LONGEST_PAGE} onPick={([id]) => select(id)} />
            </div>
          )}
        </Tabs>
      </aside>
    </div>
  );
}
