/** Where the nodes go. */
import cytoscape, { type Core, type LayoutOptions, type NodeSingular } from "cytoscape";
import dagre from "cytoscape-dagre";
import { drawAt, restyle } from "./drawing";
import { settle } from "./forces";
import type { Pins } from "./steps";

cytoscape.use(dagre);

export const LAYOUTS = {
  natural: "Natural layout",
  hierarchy: "Hierarchy layout",
  radial: "Rings layout",
  grid: "Grid layout",
};
export type Layout = keyof typeof LAYOUTS;

function options(cy: Core, layout: Exclude<Layout, "natural">, centre: string | undefined): object {
  switch (layout) {
    case "hierarchy":
      return { name: "dagre", rankDir: "RL", nodeSep: 12, edgeSep: 0, rankSep: 200 };
    case "radial": {
      const steps = new Map<string, number>();
      const roots = cy.getElementById(centre ?? "");
      cy.elements().bfs({ roots, visit: (node, _edge, _from, _index, depth) => void steps.set(node.id(), depth) });
      const concentric = (node: NodeSingular) => -(steps.get(node.id()) ?? steps.size);
      return { name: "concentric", concentric, levelWidth: () => 1, minNodeSpacing: 60 };
    }
    case "grid":
      return { name: "grid", condense: true, avoidOverlapPadding: 110 };
  }
}

function extent(cy: Core) {
  const [xs, ys] = [cy.nodes().map((node) => node.position("x")), cy.nodes().map((node) => node.position("y"))];
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left || 1, height: bottom - top || 1 };
}

/** The part of the canvas that leaves room round it for names and for the zoom buttons. */
function room(cy: Core) {
  const [left, right] = cy.nodes().is(".beside") ? [30, Math.min(230, cy.width() * 0.4)] : [58, 58];
  const [width, height] = [cy.width() - left - right, cy.height() - 110];
  return { x: left + width / 2, y: 55 + height / 2, width, height };
}

/** Turn the picture so that its length lies along the canvas's. */
function turn(cy: Core) {
  const middle = extent(cy);
  let [along, across] = [0, 0];
  for (const node of cy.nodes()) {
    const [x, y] = [node.position("x") - middle.x, node.position("y") - middle.y];
    along += x * x - y * y;
    across += 2 * x * y;
  }
  const wide = cy.width() > cy.height() ? 1 : -1;
  const angle = Math.atan2(wide * across, wide * along) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  cy.nodes().positions((node) => {
    const { x, y } = node.position();
    return { x: x * cos + y * sin, y: y * cos - x * sin };
  });
}

/** Stretch the picture towards the canvas's shape, by no more than `most`, and centre it. */
function stretch(cy: Core, most: number) {
  const [is, wanted] = [extent(cy), room(cy)];
  const ratio = wanted.width / wanted.height / (is.width / is.height);
  const factor = Math.sqrt(Math.min(Math.max(ratio, 1 / most), most));
  cy.nodes().positions((node) => ({
    x: (node.position("x") - is.x) * factor,
    y: (node.position("y") - is.y) / factor,
  }));
}

export function arrange(cy: Core, layout: Layout, pins: Pins, centre: string | undefined) {
  const pinned = cy.nodes().filter((node) => pins.has(node.id()));
  const hold = () => pinned.positions((node) => ({ x: 0, y: 0, ...pins.get(node.id()) }));
  const natural = layout === "natural";
  cy.nodes().toggleClass("beside", layout === "hierarchy");
  if (natural) settle(cy, pins);
  else {
    drawAt(cy, 1); // these layouts go by the nodes' sizes
    cy.layout({ animate: false, fit: false, ...options(cy, layout, centre) } as LayoutOptions).run();
  }
  cy.nodes().addClass("placed");
  if (natural && pinned.empty()) turn(cy);
  if (!natural || pinned.empty()) stretch(cy, layout === "hierarchy" ? 20 : 1.8);
  hold();
  fit(cy);
}

export function fit(cy: Core) {
  if (cy.nodes().empty()) return;
  const [is, wanted] = [extent(cy), room(cy)];
  const zoom = Math.max(Math.min(wanted.width / is.width, wanted.height / is.height, 1.5), cy.minZoom());
  cy.viewport({ zoom, pan: { x: wanted.x - is.x * zoom, y: wanted.y - is.y * zoom } });
  restyle(cy);
}
