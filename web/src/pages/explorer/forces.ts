/** The natural layout. Links pull and nodes repel, with distant nodes taken together, so a round costs n log n. */
import type { Core, NodeSingular, Position } from "cytoscape";
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Pins } from "./steps";

const GOLDEN_ANGLE = 2.39996;
const ROUNDS = { least: 40, most: 300 };
/** Nodes times rounds, so that a larger picture gets fewer rounds. */
const EFFORT = 45_000;

/** Start each new node on a spiral round one that has a place, so that the picture grows rather than starts afresh. */
function starts(cy: Core, degree: (node: NodeSingular) => number): Map<string, Position> {
  const placed = new Map(cy.nodes(".placed").map((node) => [node.id(), node.position()]));
  const followers = new Map<Position | undefined, number>();
  for (const node of cy.nodes().sort((a, b) => degree(b) - degree(a))) {
    if (placed.has(node.id())) continue;
    const anchor = node
      .neighborhood("node")
      .map((other) => placed.get(other.id()))
      .find(Boolean);
    const place = (followers.get(anchor) ?? 0) + 1;
    followers.set(anchor, place);
    const [reach, angle] = [(anchor ? 30 : 200) * Math.sqrt(place), place * GOLDEN_ANGLE];
    const { x, y } = anchor ?? { x: 0, y: 0 };
    placed.set(node.id(), { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) });
  }
  return placed;
}

export function settle(cy: Core, pins: Pins) {
  const degrees = new Map(cy.nodes().map((node) => [node.id(), node.degree(false)]));
  const degree = (node: NodeSingular) => degrees.get(node.id()) ?? 0;
  const placed = starts(cy, degree);
  const bodies = cy.nodes().map((node) => {
    const [id, pin] = [node.id(), pins.get(node.id())];
    return { id, ...(placed.get(id) as Position), fx: pin?.x, fy: pin?.y };
  });
  const links = cy.edges().map((edge) => {
    const busiest = Math.max(degree(edge.source()), degree(edge.target()));
    return { source: edge.source().id(), target: edge.target().id(), length: 70 + 16 * Math.sqrt(busiest) };
  });
  const pull = forceLink<(typeof bodies)[number], (typeof links)[number]>(links).id(({ id }) => id);
  const rounds = Math.min(Math.max(Math.round(EFFORT / bodies.length), ROUNDS.least), ROUNDS.most);
  forceSimulation(bodies)
    .stop()
    .alphaDecay(1 - 0.01 ** (1 / rounds))
    .force(
      "links",
      pull.distance(({ length }) => length),
    )
    .force("room", forceManyBody().strength(-500).theta(1.2).distanceMax(600))
    .force("x", forceX().strength(0.06))
    .force("y", forceY().strength(0.06))
    .tick(rounds);
  const settled = new Map(bodies.map(({ id, x, y }) => [id, { x, y }]));
  cy.nodes().positions((node) => settled.get(node.id()) as Position);
}
