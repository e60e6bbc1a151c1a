import { useId } from "react";
import type { Collection } from "@/api/workspace";
import { percent, titled } from "@/format";
import { Button, Checkbox, Select, useFieldColour } from "@/ui";
import { type Ranking, tuningWords, weightsOf } from "./view";

const HEAVIEST = 5;
const NEAR_DUPLICATE = 0.95;
const AT_MOST = 2;

export interface RankingProps {
  collection: Collection;
  ranking: Ranking;
  setRanking: (ranking: Ranking) => void;
}

type Props = RankingProps & { filled: { field: string; known: boolean }[] };

export function Controls({ collection, filled, ranking, setRanking }: Props) {
  const prefix = useId();
  const colour = useFieldColour(collection.id);
  const change = (changed: Ranking) => setRanking({ ...ranking, ...changed });
  const weights = weightsOf(ranking, collection.fields);
  const has = (field: string) => filled.some((value) => value.field === field && value.known);
  const total = weights.reduce((sum, { field, weight }) => sum + (has(field) ? weight : 0), 0);
  const max = Math.max(
    HEAVIEST,
    ...collection.fields.map(({ weight }) => weight),
    ...weights.map(({ weight }) => weight),
  );
  return (
    <>
      <div className="row spread">
        <h2 className="similar-heading">What matters</h2>
        <Button compact variant="quiet" icon="undo" onClick={() => setRanking({})}>
          Reset
        </Button>
      </div>
      <div>
        {weights.map(({ field, weight }) => {
          const share = !has(field) ? "this record has none" : weight ? percent(weight / total) : "off";
          return (
            <div
              key={field}
              className="similar-slider"
              style={{ "--tint": colour(field), "--share": weight / max } as object}
            >
              <label htmlFor={prefix + field}>{titled(field)}</label>
              <span className="small muted numeric">{share}</span>
              <input
                id={prefix + field}
                type="range"
                min={0}
                max={max}
                step={0.25}
                value={weight}
                aria-valuetext={share}
                disabled={!has(field)}
                onChange={({ target }) =>
                  change({
                    weights: weights.map((each) =>
                      each.field === field ? { field, weight: target.valueAsNumber } : each,
                    ),
                  })
                }
              />
            </div>
          );
        })}
      </div>
      <div className="similar-group stack tight">
        <Select
          label="Variety"
          value={ranking.varyBy ?? ""}
          onChange={({ target }) => change({ varyBy: target.value || undefined })}
        >
          <option value="">Simply the closest</option>
          {collection.fields
            .filter(({ type }) => !["text", "document", "timeline"].includes(type))
            .map(({ name }) => (
              <option key={name} value={name}>
                At most {ranking.atMost ?? AT_MOST} for each {titled(name).toLowerCase()}
              </option>
            ))}
        </Select>
        <Checkbox
          label="Fold near-duplicates together"
          checked={!!ranking.fold}
          onChange={({ target }) => change({ fold: target.checked ? NEAR_DUPLICATE : undefined })}
        />
        <Checkbox
          label="Rare things in common count more"
          checked={!!ranking.rarity}
          onChange={({ target }) => change({ rarity: target.checked || undefined })}
        />
        <Checkbox
          label="Leave out fields that a match lacks"
          checked={ranking.missing === "DISCOUNT"}
          onChange={({ target }) => change({ missing: target.checked ? "DISCOUNT" : undefined })}
        />
        {ranking.tuning?.map((tuning) => (
          <Checkbox
            key={tuning.field}
            label={`${titled(tuning.field)}: ${tuningWords(tuning)}`}
            checked
            onChange={() => change({ tuning: ranking.tuning?.filter((each) => each !== tuning) })}
          />
        ))}
      </div>
    </>
  );
}
