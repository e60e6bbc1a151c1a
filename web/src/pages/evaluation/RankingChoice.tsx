import type { Collection } from "@/api/workspace";
import { titled } from "@/format";
import { Button, Checkbox, Options, Select, Swatch, useFieldColour } from "@/ui";
import { ClosenessChoice } from "./ClosenessChoice";
import { isAdjusted, type Ranking, type Task, useChoices } from "./setup";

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
              <ClosenessChoice {...{ value, onChange }} />
            </details>
          )}
        </div>
      </details>
    </fieldset>
  );
}
