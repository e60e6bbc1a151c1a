/** What similar clients did: next, and in all. */
import { Flow } from "@/advising/Flow";
import { profileLine } from "@/advising/words";
import { useQuery } from "@/api/client";
import type { Field } from "@/api/workspace";
import { percent, titled } from "@/format";
import { Link, links } from "@/router";
import { Button, Empty, Loaded } from "@/ui";
import { pinned } from "./brief";
import { AlikeQuery, type Case, ClientQuery, NextQuery, type Plan, privately } from "./queries";
import { driversLine, headline, labelIn } from "./words";

export function WhatNext({ client, brief, change, actions }: Case) {
  const query = useQuery(
    NextQuery,
    { ...client, goodOnly: brief.goodOnly, relevance: brief.relevance },
    privately(client),
  );
  return (
    <Loaded query={query}>
      {({ nextSteps }) => {
        const after = nextSteps[0]?.reason.after;
        if (!nextSteps.length) return <Empty icon="route" title="There is no step left to suggest" />;
        return (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            <p className="muted">
              How likely each step is to come next, going by what others did. It is not a promise.
            </p>
            <Flow
              from={after ? labelIn(actions, after) : "No steps yet"}
              branches={nextSteps.map(({ action: { id, label }, chance, reason }) => {
                const on = !!brief.require?.includes(id);
                return {
                  label: titled(label),
                  share: chance,
                  colour: "var(--accent)",
                  detail: `${headline(reason)} ${driversLine(reason)}`,
                  action: (
                    <Button
                      compact
                      label={`Pin ${label}`}
                      aria-pressed={on}
                      onClick={() => change(pinned(brief, id, !on))}
                    >
                      Pin
                    </Button>
                  ),
                };
              })}
            />
          </div>
        );
      }}
    </Loaded>
  );
}

export function Alike({ client, fields, plan }: Case & { fields: Field[]; plan: Plan | undefined }) {
  const { collection, to, diagnosis: like } = client;
  const weights = fields.map(({ name, weight }) => ({ field: name, weight }));
  const enabled = fields.length > 0 && (!!to || Object.keys(like ?? {}).length > 0);
  const query = useQuery(AlikeQuery, { collection, to, like, weights }, { ...privately(client), enabled });
  if (!enabled)
    return (
      <Empty icon="people" title="There is nothing to compare yet">
        Answer a question or two about the client, and those most like them appear here.
      </Empty>
    );
  return (
    <Loaded query={query}>
      {({ similar }) => (
        <div className="stack" aria-busy={query.isPlaceholderData}>
          <p className="muted">
            The past clients who are closest on what is known, and the steps they took. Those in this plan are
            highlighted.
          </p>
          <div className="advising-rows">
            {similar.nodes.map(({ id, score }) => (
              <PastClient key={id} {...{ collection, id, score, fields, plan }} />
            ))}
          </div>
        </div>
      )}
    </Loaded>
  );
}

interface PastProps {
  collection: string;
  id: string;
  score: number;
  fields: Field[];
  plan: Plan | undefined;
}

function PastClient({ collection, id, score, fields, plan }: PastProps) {
  const query = useQuery(ClientQuery, { collection, id }, { shown: false });
  const planned = new Set(plan?.steps.map(({ action }) => action.id));
  return (
    <Loaded query={query}>
      {({ collection: found }) =>
        found?.record && (
          <article className="stack tight" aria-label={found.record.title}>
            <div className="row">
              <span className="advising-figure">{percent(score)}</span>
              <Link to={links.record(collection, id)}>{found.record.title}</Link>
              {found.pastPathway.outcome && <span className="small">Ended: {found.pastPathway.outcome}</span>}
            </div>
            <p className="small muted">
              {profileLine(found.record.values.filter(({ field }) => fields.some(({ name }) => name === field)))}
            </p>
            <ol className="plain row tight">
              {found.pastPathway.steps.map(({ position, action }) => (
                <li key={position} className={planned.has(action.id) ? "chip accent pathways-shared" : "chip"}>
                  {titled(action.label)}
                </li>
              ))}
            </ol>
          </article>
        )
      }
    </Loaded>
  );
}
