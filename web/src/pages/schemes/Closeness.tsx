import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { percent } from "@/format";
import { Link, links, setParams, useParams } from "@/router";
import { Loaded, Options, Panel, Select } from "@/ui";
import { type Concept, useUses } from "./concept";

const Closest = graphql(`
  query Closest($scheme: ID!, $id: ID!, $measure: Measure, $collection: ID) {
    scheme(id: $scheme) {
      concept(id: $id, follow: false) {
        closest(first: 12, measure: $measure, collection: $collection) { id label closeness }
      }
    }
  }
`);
const Walk = graphql(`
  query Walk($scheme: ID!, $id: ID!, $to: ID!, $measure: Measure, $collection: ID) {
    closeness(scheme: $scheme, from: $id, to: $to, measure: $measure, collection: $collection) {
      walk { relation target targetLabel cost }
    }
  }
`);

const BY_SHAPE = {
  TRAVERSAL: "Cheapest walk",
  HOPS: "Fewest steps",
  WU_PALMER: "Wu–Palmer",
  LEACOCK_CHODOROW: "Leacock–Chodorow",
};
const BY_USE = { LIN: "Lin", JIANG_CONRATH: "Jiang–Conrath" };
const STEPS: Record<string, string> = { broader: "up to", narrower: "down to", related: "across to" };
const radius = (closeness: number) => 24 + (1 - closeness) * 108;

/** A concept's nearest neighbours, each as far from the centre as it is unlike it. */
export function Closeness({ concept }: { concept: Concept }) {
  const collection = useUses(concept.scheme)[0]?.collection;
  const measures = collection ? { ...BY_SHAPE, ...BY_USE } : BY_SHAPE;
  const asked = useParams().get("measure") ?? "";
  const measure = Object.hasOwn(measures, asked) ? (asked as keyof typeof BY_SHAPE) : "TRAVERSAL";
  const variables = { scheme: concept.scheme, id: concept.id, measure, collection };
  const query = useQuery(Closest, variables);
  const [picked, pick] = useState<string>();
  const closest = query.data?.scheme?.concept?.closest ?? [];
  const chosen = closest.find(({ id }) => id === picked) ?? closest[0];
  const walk = useQuery(Walk, { ...variables, to: chosen?.id ?? "" }, { enabled: !!chosen, keep: false });
  const choice = (
    <Select
      label="Measure"
      hideLabel
      value={measure}
      onChange={(event) => setParams({ measure: event.target.value }, { replace: true })}
    >
      <Options of={measures} />
    </Select>
  );
  return (
    <Panel title="Closest concepts" actions={choice}>
      <Loaded query={query}>
        {() =>
          chosen ? (
            <>
              <div className="schemes-closeness">
                <svg
                  viewBox="-140 -140 280 280"
                  role="img"
                  aria-label={`The concepts in the list, round ${concept.label}. The closer, the nearer the centre.`}
                >
                  {[0, 0.25, 0.5, 0.75].map((level) => (
                    <circle key={level} className="ring" r={radius(level)} />
                  ))}
                  {[0, 0.25, 0.5].map((level) => (
                    <text key={level} className="scale" y={-radius(level) + 11}>
                      {percent(level)}
                    </text>
                  ))}
                  {closest.map(({ id, label, closeness }, index) => {
                    const angle = ((index + 0.5) / closest.length) * 2 * Math.PI;
                    const [x, y] = [radius(closeness) * Math.sin(angle), -radius(closeness) * Math.cos(angle)];
                    return (
                      <g key={id} className={id === chosen.id ? "chosen" : undefined} onPointerEnter={() => pick(id)}>
                        <title>{label}</title>
                        <line x2={x} y2={y} />
                        <circle cx={x} cy={y} r={9} />
                        <text x={x} y={y + 3.4}>
                          {index + 1}
                        </text>
                      </g>
                    );
                  })}
                  <circle className="centre" r={11} />
                </svg>
                <ol className="plain" aria-label="Closest first">
                  {closest.map(({ id, label, closeness }, index) => (
                    <li key={id}>
                      <Link
                        to={links.concept(concept.scheme, id)}
                        className={id === chosen.id ? "chosen" : undefined}
                        onPointerEnter={() => pick(id)}
                        onFocus={() => pick(id)}
                      >
                        <span className="schemes-code numeric">{index + 1}</span>
                        <span className="grow schemes-line">{label}</span>
                        <span className="muted numeric">{percent(closeness)}</span>
                      </Link>
                    </li>
                  ))}
                </ol>
              </div>
              <p className="small muted schemes-walk" aria-live="polite">
                <b>{chosen.label}</b> is {percent(chosen.closeness)} close. {walk.error?.message}
                {!!walk.data?.closeness.walk.length &&
                  `From ${concept.label}, go ${walk.data.closeness.walk
                    .map(
                      ({ relation, targetLabel, cost }) =>
                        `${STEPS[relation] ?? "over to"} ${targetLabel} (cost ${Number(cost.toFixed(2))})`,
                    )
                    .join(", then ")}.`}
              </p>
            </>
          ) : (
            <p className="muted">
              Nothing is close to it. A broader concept or a related link would give it neighbours.
            </p>
          )
        }
      </Loaded>
    </Panel>
  );
}
