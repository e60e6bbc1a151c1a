/** Places a few labelled circles so that linked ones are near each other and no labels overlap. */
export interface Spot {
  x: number;
  y: number;
  radius: number;
  /** Half the width of the circle or its label, whichever is wider. */
  reach: number;
}

interface Tie {
  from: number;
  to: number;
  strength: number;
}

export const LABEL_HEIGHT = 18;
const ROUNDS = 500;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

const clamp = (value: number, margin: number, size: number) => Math.max(margin, Math.min(size - margin, value));

export function placed(sizes: Pick<Spot, "radius" | "reach">[], ties: Tie[], width: number, height: number): Spot[] {
  const spots = sizes.map((size, place) => {
    const out = Math.sqrt((place + 0.5) / sizes.length) * 0.4;
    const turn = place * GOLDEN_ANGLE;
    return { ...size, x: width * (0.5 + out * Math.cos(turn)), y: height * (0.5 + out * Math.sin(turn)) };
  });
  const room = Math.sqrt((width * height) / Math.max(spots.length, 6));
  const pairs = spots.flatMap((one, place) => spots.slice(0, place).map((other) => [one, other] as const));
  for (let round = 0; round < ROUNDS; round++) {
    const heat = Math.max(0, 1 - round / (ROUNDS * 0.85));
    for (const [one, other] of pairs) push(one, other, (apart) => heat * Math.min(12, (room * room * 0.02) / apart));
    for (const { from, to, strength } of ties)
      push(spots[from] as Spot, spots[to] as Spot, (apart) => -heat * (apart - room * 0.6) * (0.04 + 0.1 * strength));
    if (heat < 0.5) for (const [one, other] of pairs) part(one, other);
    const pull = 0.1 * heat;
    for (const spot of spots) {
      spot.x = clamp(spot.x + (width / 2 - spot.x) * pull * Math.sqrt(height / width), spot.reach + 8, width);
      spot.y = clamp(
        spot.y + (height / 2 - spot.y) * pull * Math.sqrt(width / height),
        spot.radius + LABEL_HEIGHT + 8,
        height,
      );
    }
  }
  return spots;
}

function push(one: Spot, other: Spot, force: (apart: number) => number) {
  const [x, y] = [one.x - other.x, one.y - other.y];
  const apart = Math.hypot(x, y) || 1;
  const step = force(apart) / apart;
  move(one, other, x * step, y * step);
}

function part(one: Spot, other: Spot) {
  const [x, y] = [one.x - other.x, one.y - other.y];
  const across = one.reach + other.reach + 8 - Math.abs(x);
  const down = one.radius + other.radius + LABEL_HEIGHT + 8 - Math.abs(y);
  if (across <= 0 || down <= 0) return;
  // The small step up or down frees a row that is jammed between the sides.
  if (across < down) move(one, other, (x < 0 ? -across : across) / 2, y < 0 ? -1 : 1);
  else move(one, other, 0, (y < 0 ? -down : down) / 2);
}

function move(one: Spot, other: Spot, x: number, y: number) {
  one.x += x;
  one.y += y;
  other.x -= x;
  other.y -= y;
}

/** A number for each node, from 0, which it shares with the node that it is most strongly tied to; -1 if untied. */
export function families(count: number, ties: Tie[]): number[] {
  let family = Array.from({ length: count }, (_, place) => place);
  const joined = new Set<number>();
  for (const { from, to } of ties.toSorted((a, b) => b.strength - a.strength)) {
    if (joined.has(from) && joined.has(to)) continue;
    const [kept, lost] = [family[from] as number, family[to]];
    family = family.map((each) => (each === lost ? kept : each));
    joined.add(from).add(to);
  }
  const distinct = [...new Set(family.filter((_, place) => joined.has(place)))];
  return family.map((each) => distinct.indexOf(each));
}
