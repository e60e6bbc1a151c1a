import "./plots.css";
import { count, number, percent, roundStep } from "@/format";
import { Link } from "@/router";
import { Empty, useFieldColour } from "@/ui";
import { type PlotProps, valueIn } from "./plotting";
import type { Match, PlottedRecord } from "./queries";
import { stepTo } from "./view";

const EARTH_RADIUS_KM = 6371;
const RINGS = 4;
const RADIUS = 220;
const MARK_RADIUS = 11;
const { sin, cos, atan2, hypot } = Math;

type Point = { north: number; east: number };

function point(record: PlottedRecord, field: string): Point | undefined {
  const { latitude, longitude } = valueIn(record, field) ?? {};
  if (latitude == null || longitude == null) return undefined;
  return { north: (latitude * Math.PI) / 180, east: (longitude * Math.PI) / 180 };
}

/** The great-circle distance and bearing, which are what an azimuthal equidistant map keeps true. */
function seenFrom(centre: Point, { north, east }: Point) {
  const across = east - centre.east;
  const x = cos(north) * sin(across);
  const y = cos(centre.north) * sin(north) - sin(centre.north) * cos(north) * cos(across);
  const z = sin(centre.north) * sin(north) + cos(centre.north) * cos(north) * cos(across);
  return { km: EARTH_RADIUS_KM * atan2(hypot(x, y), z), bearing: atan2(x, y) };
}

interface Seen {
  match: Match;
  km: number;
  bearing: number;
}

/** Nearest first. Matches that would overlap on the page share a mark. */
function marksFor(seen: Seen[], scale: number) {
  const marks: { key: string; x: number; y: number; members: Seen[] }[] = [];
  for (const each of seen.toSorted((a, b) => a.km - b.km)) {
    const [x, y] = [each.km * scale * sin(each.bearing), -each.km * scale * cos(each.bearing)];
    const near = marks.find((mark) => hypot(mark.x - x, mark.y - y) < 2 * MARK_RADIUS);
    if (near) near.members.push(each);
    else marks.push({ key: each.match.id, x, y, members: [each] });
  }
  return marks;
}

function distance(members: Seen[]): string {
  const [least, most] = [members[0], members.at(-1)].map((each) =>
    number(Number(Number(each?.km.toFixed(1)).toPrecision(2))),
  );
  if (most === "0") return "At the same place";
  return least === "0" ? `Within ${most} km` : `${least === most ? most : `${least} to ${most}`} km away`;
}

/** Distance and direction from the record. There is no base map, since tiles would come from another host. */
export function PlaceView({ field, subject, matches }: PlotProps) {
  const colour = useFieldColour(subject.collection)(field);
  const own = point(subject, field);
  const located = matches.flatMap((match) => {
    const at = point(match.record, field);
    return at ? [{ match, at }] : [];
  });
  const [best] = located;
  if (!best)
    return (
      <Empty icon="pin" title="None of these matches has a place">
        Show more matches, or turn up the place's slider.
      </Empty>
    );
  const seen = located.map(({ match, at }) => ({ match, ...seenFrom(own ?? best.at, at) }));
  const furthest = Math.max(1, ...seen.map(({ km }) => km));
  const step = roundStep(furthest, RINGS);
  const rings = Array.from({ length: Math.ceil(furthest / step) }, (_, index) => (index + 1) * step);
  const scale = RADIUS / (rings.length * step);
  const marks = marksFor(seen, scale);
  const unplaced = matches.length - located.length;
  const centre = own ? "this record" : "the best match with a place";
  return (
    <div className="panel place" style={{ "--tint": colour } as object}>
      <figure>
        <svg viewBox="-250 -250 500 500" role="img" aria-label={`Where the matches are, around ${centre}`}>
          <path d={`M0 ${-RADIUS}V${RADIUS}M${-RADIUS} 0H${RADIUS}`} className="place-grid" />
          <text y={-RADIUS - 10} textAnchor="middle">
            North
          </text>
          {rings.map((km) => (
            <g key={km}>
              <circle r={km * scale} className="place-grid" />
              <text x={-km * scale * Math.SQRT1_2} y={km * scale * Math.SQRT1_2 + 14} textAnchor="end">
                {number(km)} km
              </text>
            </g>
          ))}
          <circle r={15} className="place-own" />
          {marks.map(({ key, x, y }, index) => (
            <g key={key} className="place-mark">
              <circle cx={x} cy={y} r={MARK_RADIUS} />
              <text x={x} y={y + 4.5} textAnchor="middle">
                {index + 1}
              </text>
            </g>
          ))}
        </svg>
        <figcaption className="small muted">
          Distance and direction from {centre}.
          {unplaced > 0 && ` Not shown: ${count(unplaced, "match", "matches")} with no place.`}
        </figcaption>
      </figure>
      <ol className="stack">
        {marks.map(({ key, members }) => (
          <li key={key}>
            <strong>{distance(members)}</strong>
            {members.map(({ match: { id, record, score } }) => (
              <p key={id} className="small">
                <Link to={stepTo(id)}>{record.title}</Link> <span className="muted">{percent(score)}</span>
              </p>
            ))}
          </li>
        ))}
      </ol>
    </div>
  );
}
