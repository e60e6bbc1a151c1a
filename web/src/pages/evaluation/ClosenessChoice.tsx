import { Input, Options, Select } from "@/ui";
import type { Ranking } from "./setup";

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

/** How a ranking measures the closeness of concepts. What is left empty is the scheme's own. */
export function ClosenessChoice({ value, onChange }: { value: Ranking; onChange: (ranking: Ranking) => void }) {
  return (
    <div className="stack tight">
      <Select
        label="Measured by"
        value={value.measure ?? ""}
        onChange={({ target }) => onChange({ ...value, measure: (target.value || undefined) as Ranking["measure"] })}
      >
        <Options of={{ "": "As it is", ...MEASURES }} />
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
              onChange({ ...value, costs: { ...value.costs, [step]: target.value ? target.valueAsNumber : undefined } })
            }
          />
        ))}
      </div>
    </div>
  );
}
