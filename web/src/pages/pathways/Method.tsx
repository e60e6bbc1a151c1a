import { Options, Select } from "@/ui";
import type { Brief, Case, Plan } from "./queries";

const RELEVANCE: Record<NonNullable<Brief["relevance"]>, string> = {
  BLEND: "A model and similar people",
  LEARNER: "A model (logistic regression)",
  SIMILAR_PEOPLE: "What similar people did",
  NAIVE_BAYES: "Naive Bayes",
  POPULARITY: "What most people did",
};
const DISTANCES = {
  "": "How often they follow",
  EUCLIDEAN: "Who took them (Euclidean)",
  MAHALANOBIS: "Who took them (Mahalanobis)",
  CLASSIFIER: "A classifier of pairs",
};
const SOLVERS = { "": "Searching for the best", EXACT: "An integer program", GREEDY: "Taking the best next step" };

/** How plans are worked out. Few advisers need it, so it stays folded. */
export function Method({ brief: { relevance, distance, solver }, change, plan }: Case & { plan: Plan | undefined }) {
  const changed = !!(relevance || distance || solver);
  return (
    <details className="pathways-method">
      <summary className="small">Advanced: the method{changed && " (changed)"}</summary>
      <div className="pathways-sliders">
        <Select
          label="Judge a step’s fit by"
          hint={!relevance && plan && `Here: ${RELEVANCE[plan.relevanceMethod]}.`}
          value={relevance ?? ""}
          onChange={({ target }) => change({ relevance: (target.value || undefined) as Brief["relevance"] })}
        >
          <Options of={{ "": "Whatever predicts best", ...RELEVANCE }} />
        </Select>
        <Select
          label="Measure leaps by"
          hint="Each has its own scale, so this resets the slider for leaps."
          value={distance ?? ""}
          onChange={({ target }) =>
            change({ distance: (target.value || undefined) as Brief["distance"], maxDistance: undefined })
          }
        >
          <Options of={DISTANCES} />
        </Select>
        <Select
          label="Find the plan by"
          value={solver ?? ""}
          onChange={({ target }) => change({ solver: (target.value || undefined) as Brief["solver"] })}
        >
          <Options of={SOLVERS} />
        </Select>
      </div>
    </details>
  );
}
