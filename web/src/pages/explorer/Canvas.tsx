import cytoscape, { type Core, type ElementDefinition } from "cytoscape";
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { count } from "@/format";
import { useTheme } from "@/theme";
import { Button } from "@/ui";
import { NARROW_PIXELS, restyle, thinNames, zoomBy } from "./drawing";
import type { Graph, Marks } from "./graph";
import { arrange, fit, type Layout } from "./layouts";
import { type GraphNode, type Pins, setPins, take } from "./steps";
import { relationWords } from "./words";

interface Props {
  core: RefObject<Core | null>;
  graph: Graph;
  marks: Marks;
  layout: Layout;
  pins: Pins;
  selected?: string;
  /** The path to draw in bold. */
  route: GraphNode[];
  onSelect: (id: string) => void;
}

const ZOOM_SETTLES_MILLISECONDS = 80;
const LONGEST_LABEL = 34;
const shortened = (label: string) =>
  label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1).trim()}…` : label;

function elements({ nodes, edges }: Graph, marks: Marks): ElementDefinition[] {
  return [
    ...nodes.map((node) => ({
      data: { id: node.id, kind: node.kind, hub: node.localId === null, label: shortened(node.label), ...marks(node) },
    })),
    ...edges.map(({ source, target, relation, label, cost }) => ({
      data: {
        id: JSON.stringify([source, target, relation, label]),
        source,
        target,
        relation,
        label: `${label ?? relationWords(relation).toLowerCase()}${cost === null ? "" : `, cost ${cost}`}`,
      },
    })),
  ];
}

export function Canvas({ core, graph, marks, layout, pins, selected, route, onSelect }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [narrow, setNarrow] = useState(innerWidth < NARROW_PIXELS);
  const theme = useTheme();
  const select = useEffectEvent(onSelect);
  const pin = useEffectEvent((node: cytoscape.NodeSingular) => setPins(new Map(pins).set(node.id(), node.position())));

  useEffect(() => {
    const container = box.current as HTMLElement;
    const cy = cytoscape({ container, minZoom: 0.01, maxZoom: 5, autounselectify: true, boxSelectionEnabled: false });
    core.current = cy;
    cy.on("tap", "node", ({ target }) => select(target.id()));
    cy.on("dbltap", "node", ({ target }) => take(["around", target.id()]));
    cy.on("dragfree", "node", ({ target }) => pin(target));
    cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
      container.style.cursor = type === "mouseover" && target.isNode() ? "pointer" : "";
      target.union(target.connectedEdges()).toggleClass("pointed", type === "mouseover");
      target.edges().toggleClass("named", type === "mouseover");
    });
    let zooming: number | undefined;
    cy.on("zoom", () => {
      clearTimeout(zooming);
      zooming = window.setTimeout(restyle, ZOOM_SETTLES_MILLISECONDS, cy);
    });
    const resized = new ResizeObserver(() => {
      fit(cy.resize());
      setNarrow(cy.width() < NARROW_PIXELS);
    });
    resized.observe(container);
    return () => {
      resized.disconnect();
      clearTimeout(zooming);
      cy.destroy();
    };
  }, [core]);

  useEffect(() => void (theme && core.current && restyle(core.current)), [core, theme]);

  const redraw = useEffectEvent((graph: Graph, layout: Layout) => {
    const cy = core.current as Core;
    const wanted = elements(graph, marks);
    const ids = new Set(wanted.map(({ data }) => data.id));
    cy.remove(cy.elements().filter((element) => !ids.has(element.id())));
    cy.add(wanted.filter(({ data }) => !cy.hasElementWithId(data.id as string)));

    arrange(cy, layout, pins, selected);
  });
  // A canvas of another shape needs another arrangement.
  useEffect(() => redraw(graph, layout), [graph, layout, narrow]);

  useEffect(() => {
    const cy = core.current as Core;
    const at = (node?: GraphNode) => cy.getElementById(node?.id ?? "");
    cy.batch(() => {
      for (const node of graph.nodes) {
        const [drawn, { colour, size }] = [at(node), marks(node)];
        if (drawn.data("colour") !== colour || drawn.data("size") !== size) drawn.data({ colour, size }); // which restyles it
        drawn.toggleClass("chosen", node.id === selected).toggleClass("pinned", pins.has(node.id));
      }
      cy.elements().removeClass("route");
      for (const [index, node] of route.entries())
        at(node)
          .addClass("route")
          .edgesWith(at(route[index + 1]))
          .addClass("route");
    });
    thinNames(cy);
  });

  const size = `${count(graph.nodes.length, "node")} and ${count(graph.edges.length, "link")}`;
  const on = (act: (cy: Core) => void) => () => core.current && act(core.current);
  return (
    <div className="explorer-stage">
      <div
        ref={box}
        className="explorer-canvas"
        role="img"
        aria-label={`A picture of ${size}. The List tab has them as text.`}
      />
      <div className="explorer-zoom">
        <Button compact icon="plus" label="Zoom in" onClick={on((cy) => zoomBy(cy, 1.3))} />
        <Button compact icon="minus" label="Zoom out" onClick={on((cy) => zoomBy(cy, 1 / 1.3))} />
        <Button compact onClick={on(fit)}>
          Fit
        </Button>
      </div>
    </div>
  );
}
