/** Timelines as bars. Those drawn together share a `span` in years, and each starts at its own first episode. */
import "./people.css";
import type { ReactNode } from "react";
import { roundStep, titled } from "@/format";
import { Swatch, useWidth } from "@/ui";
import { colourOf, isSame, nameOf, type Placed, place, yearsOf } from "./episodes";
import type { Episode, Pairing } from "./queries";

const LANE = 30;
const BAR = 27;
const BETWEEN = 46;
const LETTER = 6.4;
const THINNEST = 4;

type Scale = (years: number) => number;

interface CanvasProps {
  span: number;
  height: number;
  label?: string;
  children: (x: Scale) => ReactNode;
}

/** Drawn at its real width, so that text keeps its size. */
function Canvas({ span, height, label, children }: CanvasProps) {
  const [ref, width] = useWidth();
  return (
    <svg ref={ref} className="people-canvas" height={height} role="img" aria-label={label} aria-hidden={!label}>
      {width > 0 && children((years) => (years / span) * (width - THINNEST))}
    </svg>
  );
}

const widthOf = ({ from, to }: Placed, x: Scale) => Math.max(THINNEST, x(to) - x(from) - 2);
const spoken = (episodes: readonly Episode[]) => episodes.map((it) => `${nameOf(it)}, ${yearsOf(it)}`).join("; ");

function Bars({ bars, x, top = 0, look }: { bars: Placed[]; x: Scale; top?: number; look?: (it: Episode) => string }) {
  return bars.map((bar) => {
    const { episode, from, lane } = bar;
    const [name, width] = [nameOf(episode), widthOf(bar, x)];
    const room = Math.floor((width - 10) / LETTER);
    return (
      <g
        key={`${lane} ${from}`}
        className={`people-bar ${look?.(episode) ?? ""}`}
        style={{ "--tint": colourOf(episode) } as object}
        transform={`translate(${x(from)} ${top + lane * LANE + 1})`}
      >
        <title>{`${name}, ${yearsOf(episode)} (${episode.label})`}</title>
        <rect width={width} height={BAR} rx={4} />
        {room >= 4 && (
          <text x={6} y={18}>
            {name.length > room ? `${name.slice(0, room - 1).trimEnd()}…` : name}
          </text>
        )}
      </g>
    );
  });
}

const lookIn = (alignment: Pairing[], side: "mine" | "theirs") => (episode: Episode) => {
  const relation = alignment.find((step) => isSame(episode, step[side]))?.relation;
  return relation === "SAME" ? "" : relation === "SIMILAR" ? "similar" : "apart";
};

interface StripProps {
  episodes: readonly Episode[];
  span: number;
  /** Shades each episode by how like its partner it is. */
  alignment?: Pairing[];
}

export function Strip({ episodes, span, alignment }: StripProps) {
  const { bars, lanes } = place(episodes);
  if (!bars.length) return <p className="small muted">No episodes yet.</p>;
  return (
    <Canvas span={span} height={lanes * LANE} label={spoken(episodes)}>
      {(x) => <Bars bars={bars} x={x} look={alignment && lookIn(alignment, "theirs")} />}
    </Canvas>
  );
}

/** Mine over theirs, with a ribbon between each pair that is at all alike. */
export function Aligned({ mine, episodes, span, alignment }: Required<StripProps> & { mine: readonly Episode[] }) {
  const [upper, lower] = [place(mine), place(episodes)];
  const top = upper.lanes * LANE + BETWEEN;
  function ribbon({ relation, mine, theirs }: Pairing, x: Scale) {
    const a = upper.bars.find(({ episode }) => isSame(episode, mine));
    const b = lower.bars.find(({ episode }) => isSame(episode, theirs));
    if (!a || !b || relation === "DIFFERENT") return null;
    const [y, z] = [a.lane * LANE + BAR + 1, top + b.lane * LANE + 1];
    const [left, right, middle] = [x(a.from), x(a.from) + widthOf(a, x), (y + z) / 2];
    const [start, end] = [x(b.from), x(b.from) + widthOf(b, x)];
    const down = `M${left} ${y}C${left} ${middle} ${start} ${middle} ${start} ${z}`;
    const outline = `${down}H${end}C${end} ${middle} ${right} ${middle} ${right} ${y}z`;
    return <path key={outline} d={outline} fill={colourOf(b.episode)} opacity={relation === "SAME" ? 0.26 : 0.12} />;
  }
  return (
    <Canvas span={span} height={top + lower.lanes * LANE} label={`The two timelines. Theirs: ${spoken(episodes)}`}>
      {(x) => (
        <>
          {alignment.map((step) => ribbon(step, x))}
          <Bars bars={upper.bars} x={x} look={lookIn(alignment, "mine")} />
          <Bars bars={lower.bars} x={x} top={top} look={lookIn(alignment, "theirs")} />
        </>
      )}
    </Canvas>
  );
}

/** Years from the first episode or, given an `origin`, years of the calendar. */
export function Axis({ span, origin }: { span: number; origin?: number }) {
  function ticks(x: Scale) {
    const step = Math.max(1, roundStep(span, Math.max(2, x(span) / 80)));
    const first = Math.ceil((origin ?? 0) / step) * step;
    return Array.from({ length: span / step + 1 }, (_, index) => first + index * step).map((year) => {
      const at = x(year - (origin ?? 0));
      return (
        at < x(span) - 48 && (
          <g key={year} className="people-tick" transform={`translate(${at + 0.5} 0)`}>
            <line y1={3} y2={18} />
            <text x={5} y={14}>
              {origin ? year : year ? `Year ${year}` : "Start"}
            </text>
          </g>
        )
      );
    });
  }
  return (
    <Canvas span={span} height={20}>
      {ticks}
    </Canvas>
  );
}

export function Legend({ episodes, children }: { episodes: readonly Episode[]; children?: ReactNode }) {
  const colours = new Map(episodes.map((episode) => [episode.category?.label ?? "no category", colourOf(episode)]));
  return (
    <p className="people-legend small muted">
      {[...colours].map(([label, colour]) => (
        <span key={label}>
          <Swatch colour={colour} /> {titled(label)}
        </span>
      ))}
      {children}
    </p>
  );
}

export function Calendar({ episodes }: { episodes: readonly Episode[] }) {
  const { span, origin } = place(episodes);
  return (
    <div className="stack tight">
      {episodes.length > 0 && <Axis span={span} origin={origin} />}
      <Strip episodes={episodes} span={span} />
      <Legend episodes={episodes} />
    </div>
  );
}
