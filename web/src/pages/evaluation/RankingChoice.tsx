import type { Collection } from "@/api/workspace";
import { titled } from "@/format";
import { Button, Checkbox, Input, Options, Select, Swatch, useFieldColour } from "@/ui";
import { isAdjusted, type Ranking, type Task, useChoices } from "./setup";

const MEASURES = {
  TRAVERSAL: "A walk through the scheme",
  IS_A: "A walk, for “kind of” schemes",
  HOPS: "The number of steps",
  WU_PALMER: "Wu and Palmer",
  LEACOCK_CHODOROW: "Leacock and Chodorow",
  LIN: "Lin",
  JIANG_CONRATH: "Jiang and Conrath",
};
const STEPS = { broader: "Step up", narrower: "Step down", related: "Step across" } as const;

interface Props {
  label: string;
  collection: Collection;
  task: Task;
  value: Ranking;
  onChange: (ranking: Ranking) => void;
  /** The fields that the test keeps from it. */
  hidden: readonly unknown[];
  /** Whether its settings start unfolded. */
  open?: boolean;
}

export function RankingChoice({ label, collection, task, value, onChange, hidden, open }: Props) {
  const profiles = useChoices(collection.id).data?.collection?.profiles ?? [];
  const colour = useFieldColour(collection.id);
  const change = (changed: Ranking) => onChange({ ...value, ...changed });
  if (task === "SEARCH")
    return (
      <Select
        label={label}
        value={String(value.feedback ?? true)}
        onChange={({ target }) => onChange(target.value === "true" ? {} : { feedback: false })}
      >
        <option value="true">The usual search</option>
        <option value="false">By the typed words alone</option>
      </Select>
    );
  const saved = profiles.find(({ id }) => id === value.profile)?.options;
  const given = value.weights ?? saved?.weights;
  const weights = collection.fields.map(({ name, type, weight }) => {
    const usual = task === "PEOPLE_LIKE_ME" ? Number(type === "timeline") : weight;
    return { field: name, weight: given ? (given.find(({ field }) => field === name)?.weight ?? 0) : usual };
  });
  const max = Math.max(5, ...weights.map(({ weight }) => weight));
  return (
    <fieldset className="stack tight" aria-label={label}>
      <Select
        label={label}
        value={value.profile ?? ""}
        onChange={({ target }) => onChange({ profile: target.value || undefined })}
      >
        <option value="">The usual ranking</option>
        <Options of={profiles.map(({ id }) => id)} name={String} />
      </Select>
      <details open={open}>
        <summary>{isAdjusted(value) ? "Adjusted" : "Adjust it"}</summary>
        <div className="stack tight">
          {weights.map(({ field, weight }) => (
            <label key={field} className="evaluation-weight">
              <span>
                <Swatch colour={colour(field)} /> {titled(field)}
              </span>
              <input
                type="range"
                min={0}
                max={max}
                step={0.25}
                value={weight}
                aria-label={titled(field)}
                disabled={hidden.includes(field)}
                onChange={({ target }) =>
                  change({
                    weights: weights.map((each) =>
                      each.field === field ? { field, weight: target.valueAsNumber } : each,
                    ),
                  })
                }
              />
              <span className="numeric muted">{hidden.includes(field) ? "off" : Number(weight.toFixed(2))}</span>
            </label>
          ))}
          <Checkbox
            label="Rare things in common count more"
            checked={value.rarity ?? saved?.rarity ?? false}
            onChange={({ target }) => change({ rarity: target.checked })}
          />
          <Checkbox
            label="Leave out fields that a match lacks"
            checked={(value.missing ?? saved?.missing) === "DISCOUNT"}
            onChange={({ target }) => change({ missing: target.checked ? "DISCOUNT" : "AVERAGE" })}
          />
          {isAdjusted(value) && (
            <Button compact icon="undo" onClick={() => onChange({ profile: value.profile })}>
              Undo the adjustments
            </Button>
          )}
          {collection.fields.some(({ scheme }) => scheme) && (
            <details>
              <summary>Closeness of concepts</summary>
              <div className="stack tight">
                <Select
                  label="Measured by"
                  value={value.measure ?? ""}
                  onChange={({ target }) => change({ measure: (target.value || undefined) as Ranking["measure"] })}
                >
                  <option value="">As it is</option>
                  {Object.entries(MEASURES).map(([id, name]) => (
                    <option key={id} value={id}>
                      {name}
                    </option>
                  ))}
                </Select>
                <div className="evaluation-costs">
                  {(Object.keys(STEPS) as (keyof typeof STEPS)[]).map((step) => (
                    <Input
                      key={step}
                      label={STEPS[step]}
                      type="number"
                      min={0}
                      step="any"
                      placeholder="cost"
                      value={value.costs?.[step] ?? ""}
                      onChange={({ target }) =>
                        change({ costs: { ...value.costs, [step]: target.value ? target.valueAsNumber : undefined } })
                      }
                    />
                  ))}
                </div>
              </div>
            </details>
          )}
        </div>
      </details>
    </fieldset>
  );
}
