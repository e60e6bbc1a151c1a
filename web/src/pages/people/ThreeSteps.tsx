import type { ReactNode } from "react";
import type { Field } from "@/api/workspace";
import { titled } from "@/format";
import { toggled } from "@/lists";
import { Button, Checkbox, Input, Options, Select } from "@/ui";
import { Categories } from "./Categories";
import type { Search } from "./queries";

type Metric = NonNullable<Search["metric"]>;

const METRICS: Record<Metric, [name: string, meaning: string]> = {
  SEMANTIC: ["By meaning", "In order, and related episodes count as partly alike."],
  LEVENSHTEIN: ["Fewest changes (Levenshtein)", "In order. Episodes are the same or not."],
  NEEDLEMAN_WUNSCH: ["Alignment (Needleman–Wunsch)", "In order. Episodes of one kind count as half alike."],
  JARO: ["Roughly in order (Jaro)", "The same episodes at about the same point."],
  MATCHING: ["Matching episodes", "How many they also have, in any order."],
  EUCLIDEAN: ["Counts (Euclidean)", "How often each episode occurs. Large differences weigh most."],
  BLOCK: ["Counts (block)", "How often each episode occurs, in any order."],
  JACCARD: ["In common (Jaccard)", "Shared episodes, out of all that either has."],
  COSINE: ["In common (cosine)", "Shared episodes, allowing for how many each has."],
  DICE: ["In common (Dice)", "Shared episodes, out of the average that they have."],
  OVERLAP: ["In common (overlap)", "Shared episodes, out of the shorter timeline's."],
};
const DEPTHS = ["Only the kind of episode", "Broad groups", "Narrower groups", "Fine groups"];
const MEASURED: Record<string, string> = { number: "", period: " years", place: " km" };
const WITHIN = 5;
const GAP_DAYS = 180;
const DURATION_WEIGHT = 0.5;

interface Props {
  collection: string;
  /** The profile fields that this person has. */
  fields: Field[];
  search: Search;
  setSearch: (search: Search) => void;
}

export function ThreeSteps({ collection, fields, search, setSearch }: Props) {
  const change = (changed: Search) => setSearch({ ...search, ...changed });
  const { metric = "SEMANTIC", near, same } = search;
  function setNear(field: string, within?: number) {
    const rest = (near ?? []).filter((each) => each.field !== field);
    const next = within === undefined ? rest : [...rest, { field, within }];
    change({ near: next.length ? next : undefined });
  }
  const option = (label: string, name: "furtherAlong" | "durationWeight" | "gapDays", on: number | true) => (
    <Checkbox
      label={label}
      checked={!!search[name]}
      onChange={({ target }) => change({ [name]: target.checked ? on : undefined })}
    />
  );
  return (
    <>
      <div className="row spread">
        <h2 className="advising-heading">Who counts as alike</h2>
        <Button compact variant="quiet" icon="undo" onClick={() => setSearch({})}>
          Reset
        </Button>
      </div>
      <Step number={1} title="Their profile">
        {!fields.length && <p className="small muted">With no profile to go by, everyone is compared.</p>}
        {fields.map(({ name, type }) => {
          const within = near?.find(({ field }) => field === name)?.within;
          return type in MEASURED ? (
            <div key={name} className="people-near">
              <Checkbox
                label={within === undefined ? `Similar ${titled(name).toLowerCase()}` : `${titled(name)} within`}
                checked={within !== undefined}
                onChange={({ target }) => setNear(name, target.checked ? WITHIN : undefined)}
              />
              {within !== undefined && (
                <>
                  <Input
                    label={`${titled(name)}: how near`}
                    hideLabel
                    type="number"
                    min={0}
                    step="any"
                    defaultValue={within}
                    onChange={({ target }) => target.valueAsNumber >= 0 && setNear(name, target.valueAsNumber)}
                  />
                  {MEASURED[type]}
                </>
              )}
            </div>
          ) : (
            <Checkbox
              key={name}
              label={`Same ${titled(name).toLowerCase()}`}
              checked={!!same?.includes(name)}
              onChange={({ target }) => change({ same: toggled(same, name, target.checked) })}
            />
          );
        })}
      </Step>
      <Step number={2} title="Episodes that count">
        <Categories
          collection={collection}
          value={search.categories}
          onChange={(categories) => change({ categories })}
        />
      </Step>
      <Step number={3} title="How to compare">
        <Select
          label="Detail"
          value={search.depth ?? ""}
          onChange={({ target }) => change({ depth: target.value ? Number(target.value) : undefined })}
        >
          <option value="">Every detail</option>
          {DEPTHS.map((label, depth) => (
            <option key={label} value={depth}>
              {label}
            </option>
          )).reverse()}
        </Select>
        <Select
          label="Method"
          hint={METRICS[metric]?.[1]}
          value={metric}
          onChange={({ target }) =>
            change({
              metric: target.value as Metric,
              furtherAlong: undefined,
              durationWeight: undefined,
              gapDays: undefined,
            })
          }
        >
          <Options of={Object.keys(METRICS)} name={(id) => METRICS[id as Metric][0]} />
        </Select>
        {metric === "SEMANTIC" && (
          <>
            {option("Look for people further along", "furtherAlong", true)}
            {option("How long things lasted matters", "durationWeight", DURATION_WEIGHT)}
            {option("Gaps of six months matter", "gapDays", GAP_DAYS)}
          </>
        )}
      </Step>
    </>
  );
}

function Step({ number, title, children }: { number: number; title: string; children: ReactNode }) {
  return (
    <section className="advising-group stack tight" aria-label={title}>
      <h3 className="people-step">
        <span>{number}</span> {title}
      </h3>
      {children}
    </section>
  );
}
