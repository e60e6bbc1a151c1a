/** What people did next, and how they reached a goal. */
import { Flow } from "@/advising/Flow";
import { lasting } from "@/advising/words";
import { useQuery } from "@/api/client";
import { count, number, percent, titled } from "@/format";
import { Link } from "@/router";
import { Empty, Icon, Loaded, Notice, Options, Select, Swatch } from "@/ui";
import { type Classes, ClassInputs } from "./classes";
import { colourOf } from "./episodes";
import { hrefTo, MatchList, type Me } from "./Matches";
import { type Asking, NextQuery, privately, RoutesQuery } from "./queries";

const FEW = 5;
const CAVEAT = "This is what others did. It does not show that one step led to another, or that it would suit.";

function Example({ ids: [id] }: { ids: string[] }) {
  return id ? <Link to={hrefTo(id)}>See one</Link> : null;
}

export function WhatNext({ asking: { furtherAlong: _, ...asking } }: { asking: Asking }) {
  const query = useQuery(NextQuery, asking, privately(asking));
  return (
    <Loaded query={query}>
      {({ whatNext: { current, people, stopped, steps } }) =>
        current && steps.length ? (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            <p className="muted">
              What came next for {count(people, "similar person", "similar people")} who had been in the same place.
              {stopped > 0 && ` Nothing later is on record for ${number(stopped)} more.`}
            </p>
            {people < FEW && <Notice tone="warning">Too few people to go by. Try less detail in step 3.</Notice>}
            <Flow
              from={titled(current.label)}
              branches={steps.map(({ state, share, count: taken, medianDaysFromStart: days, examples }) => ({
                label: titled(state.label),
                share,
                colour: colourOf(state),
                detail: (
                  <>
                    {taken} of {people}
                    {days !== null && `, typically after ${lasting(days)} there`}. <Example ids={examples} />
                  </>
                ),
              }))}
            />
            <p className="small muted">{CAVEAT}</p>
          </div>
        ) : (
          <Empty icon="people" title="Nobody on record has moved on from here">
            Try less detail in step 3, or ask for less in step 1.
          </Empty>
        )
      }
    </Loaded>
  );
}

export type Goal = Classes & { steps?: number };

interface RoutesProps {
  asking: Asking;
  me?: Me;
  goal: Goal;
  setGoal: (goal: Goal) => void;
}

export function Routes({ asking, me, goal, setGoal }: RoutesProps) {
  const { furtherAlong: _, durationWeight: __, gapDays: ___, ...asked } = asking;
  const { category, primary, secondary, steps = 2 } = goal;
  const aim = { category: category?.concept, primary: primary?.concept, secondary: secondary?.concept };
  const chosen = Object.values(aim).some(Boolean);
  const query = useQuery(RoutesQuery, { ...asked, goal: aim, steps }, { ...privately(asking), enabled: chosen });
  return (
    <div className="stack">
      <div className="people-goal">
        <ClassInputs collection={asking.collection} label="The goal" none="Any" value={goal} onChange={setGoal} />
        <Select label="Look back" value={steps} onChange={({ target }) => setGoal({ ...goal, steps: +target.value })}>
          <Options of={["1", "2", "3", "4"]} name={(each) => count(Number(each), "episode")} />
        </Select>
      </div>
      {chosen ? (
        <Loaded query={query}>
          {({ routesTo: { people, routes, matches } }) =>
            people ? (
              <div className="stack" aria-busy={query.isPlaceholderData}>
                <h2 className="advising-heading">{count(people, "person", "people")} reached it</h2>
                <ol className="plain advising-rows" aria-label="Routes">
                  {routes.map(({ states, share, count: taken, medianDays, examples }) => (
                    <li key={JSON.stringify(states)} className="people-route">
                      <span className="advising-figure">{percent(share)}</span>
                      <div className="stack tight">
                        <div className="row tight">
                          {states.map((state, index) => (
                            <span key={index}>
                              <span className="chip">
                                <Swatch colour={colourOf(state)} />
                                {titled(state.label)}
                              </span>{" "}
                              <Icon name="right" />
                            </span>
                          ))}
                          <span className="chip accent">{states.length ? "The goal" : "Began at the goal"}</span>
                        </div>
                        <p className="small muted">
                          {count(taken, "person", "people")}
                          {!!medianDays && `, typically in ${lasting(medianDays)}`}. <Example ids={examples} />
                        </p>
                      </div>
                    </li>
                  ))}
                </ol>
                {me && matches.length > 0 && (
                  <>
                    <h2 className="advising-heading">Those who came the most similar way</h2>
                    <MatchList me={me} matches={matches} />
                  </>
                )}
                <p className="small muted">{CAVEAT}</p>
              </div>
            ) : (
              <Empty icon="route" title="Nobody on record reached this goal">
                Choose a broader one.
              </Empty>
            )
          }
        </Loaded>
      ) : (
        <Empty icon="route" title="Where would they like to get to?">
          Choose a goal above, to see who reached it and by what routes.
        </Empty>
      )}
    </div>
  );
}
