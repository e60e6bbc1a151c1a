/** How the picture is drawn. As on a map, marks and names keep their size, and zooming in makes room for more names. */
import type { BoundingBox12, Core, NodeSingular, StylesheetJson } from "cytoscape";
import { tokenValue } from "@/theme";

/** On a narrower canvas, everything is drawn smaller. */
export const NARROW_PIXELS = 500;
const NAME_WIDTH = 112;
const LETTER = { width: 7, height: 14 };

/** `unit` is the length of a pixel in the picture's own units. */
function stylesheet(unit: number): StylesheetJson {
  const [ink, surface, accent, muted] = ["--ink", "--surface", "--accent", "--muted"].map(tokenValue);
  const halo = { "text-outline-color": surface, "text-outline-width": 2 * unit, "font-family": tokenValue("--sans") };
  const size = (node: NodeSingular) => node.data("size") * unit;
  const line = (colour?: string) => ({ "line-color": colour, "target-arrow-color": colour });
  const series = Array.from({ length: 8 }, (_, index) => [
    `node[colour = ${index}]`,
    { "background-color": tokenValue(`--field-${index}`) },
  ]);
  const rules = {
    core: { "active-bg-opacity": 0 },
    node: {
      ...halo,
      width: size,
      height: size,
      color: ink,
      "background-color": muted,
      "border-width": 1.5 * unit,
      "border-color": surface,
      "font-size": 13 * unit,
      "text-valign": "bottom",
      "text-margin-y": 4 * unit,
      "text-wrap": "wrap",
      "text-max-width": `${NAME_WIDTH * unit}px`,
      "overlay-opacity": 0,
    },
    ...Object.fromEntries(series),
    "node[kind = 'Record']": {
      shape: "round-rectangle",
      "corner-radius": `${3 * unit}px`,
      color: muted,
      "font-size": 11 * unit,
    },
    "node[size > 20]": { color: ink, "font-size": 13 * unit },
    "node[?hub]": { shape: "diamond" },
    "node.pinned": { "border-color": ink, "border-width": 3 * unit },
    "node.chosen": {
      color: ink,
      "font-weight": "bold",
      "text-margin-y": 8 * unit,
      "underlay-color": accent,
      "underlay-opacity": 0.22,
      "underlay-padding": 7 * unit,
      "underlay-shape": "ellipse",
    },
    "node.beside": {
      "text-valign": "center",
      "text-halign": "right",
      "text-margin-x": 7 * unit,
      "text-margin-y": 0,
      "text-wrap": "none",
    },
    "node.named": { label: "data(label)", "z-index": 1 },
    "node.pointed": { label: "data(label)", color: ink, "z-index": 2 },
    edge: {
      ...halo,
      ...line(tokenValue("--line-strong")),
      width: unit,
      color: muted,
      "line-opacity": 0.35,
      "curve-style": "straight",
      "font-size": 10 * unit,
      "text-rotation": "autorotate",
      "overlay-opacity": 0,
    },
    "edge[relation = 'BROADER']": {
      width: 1.6 * unit,
      "line-opacity": 0.8,
      "target-arrow-shape": "triangle",
      "arrow-scale": Math.max(unit, 1) ** 0.4,
    },
    "edge[relation = 'RELATED']": {
      width: 1.4 * unit,
      "line-opacity": 0.8,
      "line-style": "dashed",
      "line-dash-pattern": [6 * unit, 4 * unit],
    },
    "edge.route": { ...line(accent), width: 3 * unit, "line-opacity": 1 },
    "edge.pointed": { "line-opacity": 1 },
    "edge.named": { label: "data(label)" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}

const overlap = (a: BoundingBox12, b: BoundingBox12) => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2;
const importance = (node: NodeSingular) =>
  node.data("size") +
  (node.hasClass("chosen") ? 300 : node.hasClass("route") ? 200 : node.data("kind") === "Record" ? 0 : 100);

/** Estimated from its letters: to measure a name, the canvas would have to lay it out, and most are never shown. */
function nameBox(node: NodeSingular, unit: number): BoundingBox12 {
  const { x, y } = node.position();
  const [length, radius] = [node.data("label").length * LETTER.width * unit, (node.data("size") * unit) / 2];
  const line = LETTER.height * unit;
  if (node.hasClass("beside")) return { x1: x + radius, x2: x + radius + length, y1: y - line / 2, y2: y + line / 2 };
  const width = Math.min(length, NAME_WIDTH * unit);
  return { x1: x - width / 2, x2: x + width / 2, y1: y + radius, y2: y + radius + line * Math.ceil(length / width) };
}

/** Where names would collide, keep the more important. */
export function thinNames(cy: Core) {
  const kept: BoundingBox12[] = [];
  cy.batch(() => {
    for (const node of cy.nodes().sort((a, b) => importance(b) - importance(a))) {
      const box = nameBox(node, cy.scratch("unit"));
      const fits = !kept.some((other) => overlap(box, other));
      node.toggleClass("named", fits);
      if (fits) kept.push(box);
    }
  });
}

/** Styling goes over every element, so it is skipped when nothing would differ. */
export function drawAt(cy: Core, unit: number) {
  const ink = tokenValue("--ink");
  if (cy.scratch("unit") !== unit || cy.scratch("ink") !== ink) cy.style(stylesheet(unit));
  cy.scratch("unit", unit);
  cy.scratch("ink", ink);
}

export function restyle(cy: Core, size = cy.width() < NARROW_PIXELS ? 0.8 : 1) {
  drawAt(cy, size / cy.zoom());
  thinNames(cy);
}

export const zoomBy = (cy: Core, factor: number) =>
  cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });

/** The file has more pixels than the screen, so smaller marks can be read and more names fit. */
export function png(cy: Core) {
  restyle(cy, 0.6);
  const image = cy.png({
    output: "blob-promise",
    full: true,
    maxWidth: 2400,
    maxHeight: 2400,
    bg: tokenValue("--surface"),
  });
  restyle(cy);
  return image;
}
