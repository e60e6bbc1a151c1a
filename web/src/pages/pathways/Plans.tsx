import { lasting } from "@/advising/words";
import { ApiError } from "@/api/http";
import { count, number, percent, titled } from "@/format";
import { setParams, useParams } from "@/router";
import { Button, ErrorState, Loading, Notice, Panel } from "@/ui";
import { ActionGraph } from "./ActionGraph";
import { Method } from "./Method";
import type { Case, Plan } from "./queries";
import { Rules } from "./Rules";
import { Schedule } from "./Schedule";
import { Sliders } from "./Sliders";
import { amount, boundWords, daysOf, driverWords, OWNERS, planName } from "./words";

interface Props extends Case {
  query: { error: Error | null; isPlaceholderData: boolean; refetch: () => unknown };
  plans: Plan[] | undefined;
  chosen: number;
  /** Clears the sliders and the rules. */
  reset: () => void;
}

export function Plans({ query, plans, chosen, reset, ...rest }: Props) {
  const plan = plans?.[chosen];
  const drawing = useParams().get("drawing");
  const { error } = query;
  const toggle = (
    <div className="row tight">
      <Button compact icon="clock" aria-pressed={!drawing} onClick={() => setParams({ drawing: null })}>
        Time line
      </Button>
      <Button compact icon="graph" aria-pressed={!!drawing} onClick={() => setParams({ drawing: "graph" })}>
        Action graph
      </Button>
    </div>
  );
  return (
    <div className="stack">
      <Sliders {...rest} plan={plan} />
      <Rules {...rest} plan={plan} />
      <Method {...rest} plan={plan} />
      {error instanceof ApiError && error.code === "NO_PATHWAY" ? (
        <Conflict error={error} reset={reset} />
      ) : error ? (
        <ErrorState error={error} retry={query.refetch} />
      ) : plans && plan ? (
        <div className="stack" aria-busy={query.isPlaceholderData}>
          {plans.length > 1 && <Alternatives plans={plans} chosen={chosen} />}
          <Panel title={planName(chosen)} actions={toggle}>
            {plan.drivers.length > 0 && (
              <p className="row tight small muted">
                Shaped most by
                {plan.drivers.slice(0, 5).map((driver) => (
                  <span key={driver.field} className="chip">
                    {driverWords(driver)}
                  </span>
                ))}
              </p>
            )}
            {drawing ? (
              <ActionGraph collection={rest.client.collection} plan={plan} />
            ) : (
              <Schedule {...rest} plan={plan} />
            )}
            <Bounds plan={plan} />
          </Panel>
          <p className="small muted">
            Learned from {count(plan.evidence, "person", "people")}. {plan.caveat}
            {!plan.optimal &&
              ` A better plan may exist: ${rest.brief.solver === "GREEDY" ? "this method does not look for it" : "the search ran out of time"}.`}
          </p>
        </div>
      ) : (
        <Loading>Working out a plan…</Loading>
      )}
    </div>
  );
}

function Conflict({ error, reset }: { error: ApiError; reset: () => void }) {
  return (
    <Notice tone="warning">
      <div className="pathways-conflict stack tight" role="alert">
        <h2 className="advising-heading">No plan fits all of this</h2>
        <p>{error.message}</p>
        <p>Move a slider or remove a rule above, and the plan comes back.</p>
        <div>
          <Button icon="undo" onClick={reset}>
            Clear the sliders and rules
          </Button>
        </div>
      </div>
    </Notice>
  );
}

function Alternatives({ plans, chosen }: { plans: Plan[]; chosen: number }) {
  const best = plans[0] as Plan;
  const inBest = new Set(best.steps.map(({ action }) => action.id));
  return (
    <div className="pathways-choices">
      {plans.map((plan, index) => {
        const added = plan.steps.filter(({ action }) => !inBest.has(action.id)).map(({ action }) => action.label);
        const more = added.length > 2 ? ` and ${number(added.length - 2)} more` : "";
        return (
          <button
            key={planName(index)}
            type="button"
            aria-pressed={index === chosen}
            onClick={() => setParams({ plan: index || null }, { replace: true })}
          >
            <span className="row spread">
              <span className="advising-figure">{planName(index)}</span>
              <span className="small muted">
                {index ? `${percent(plan.relevance / best.relevance)} of A's fit` : "Best fit"}
              </span>
            </span>
            <span className="small">
              {count(plan.steps.length, "step")} over about {lasting(daysOf(plan))}
            </span>
            <span className="small muted">
              {added.length
                ? `With ${added.slice(0, 2).map(titled).join(", ")}${more}`
                : `${amount(plan.cost)} ${plan.unit} of the budget`}
            </span>
          </button>
        );
      })}
    </div>
  );
}

export function Bounds({ plan: { bounds, unit } }: { plan: Plan }) {
  return (
    <ul className="plain pathways-bounds small" aria-label="Limits that it keeps">
      {bounds.map((bound) => (
        <li key={JSON.stringify(bound)}>
          {boundWords(bound, unit)}
          <span className="muted">
            {bound.default ? "Suggested by similar people's pathways" : `${OWNERS[bound.owner]} limit`}
          </span>
        </li>
      ))}
    </ul>
  );
}
