import "./handout.css";
import { lasting } from "@/advising/words";
import { count, titled } from "@/format";
import { Bounds } from "./Plans";
import type { Plan } from "./queries";
import { Axis, Bar } from "./Schedule";
import { daysOf, driversLine, headline, whenWords } from "./words";

/** The plan as a client takes it home. It is all that is printed, and is never on the screen. */
export function Handout({ plan, name }: { plan: Plan; name?: string }) {
  const days = daysOf(plan);
  const kept = plan.bounds.filter((bound) => !bound.default);
  return (
    <article className="pathways-handout">
      <header className="stack tight">
        <p className="eyebrow">{new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}</p>
        <h1>{name ? `A plan for ${name}` : "Your plan"}</h1>
        <p>
          {count(plan.steps.length, "step")} over about {lasting(days)}. Tick each one off as you go.
        </p>
      </header>
      <div>
        <div className="pathways-step">
          <Axis days={days} />
        </div>
        <ol className="plain pathways-steps">
          {plan.steps.map((step) => (
            <li key={step.action.id} className="pathways-step">
              <span className="pathways-box" />
              <div className="pathways-name">
                <strong>{titled(step.action.label)}</strong> <span className="small">· {whenWords(step)}</span>
                {step.action.description && <p className="small">{step.action.description}</p>}
                <p className="small muted">
                  {headline(step.reason)} {driversLine(step.reason)}
                </p>
              </div>
              <Bar step={step} days={days} />
            </li>
          ))}
        </ol>
      </div>
      {kept.length > 0 && <Bounds plan={{ ...plan, bounds: kept }} />}
      <section className="pathways-notes">
        <h2 className="advising-heading">Notes, and when we meet next</h2>
      </section>
      <p className="small muted">
        Learned from {count(plan.evidence, "person", "people")}. It shows what others did, and is not a promise. The
        times are a guide.
      </p>
    </article>
  );
}
