import type { VariablesOf } from "@/api/client";
import type { Field } from "@/api/workspace";
import { hrefWith } from "@/router";
import type { MatchesQuery } from "./queries";

export type Ranking = Omit<VariablesOf<typeof MatchesQuery>, "collection" | "to" | "where" | "first">;

const LONGEST_TRAIL = 12;

/** Every field's weight. As in the API, a list of weights gives 0 to a field that it leaves out. */
export function weightsOf({ weights }: Ranking, fields: Field[]) {
  return fields.map(({ name, weight }) => ({
    field: name,
    weight: weights ? (weights.find(({ field }) => field === name)?.weight ?? 0) : weight,
  }));
}

/** How a field is compared, in a few words. */
export function tuningWords(tuning?: NonNullable<Ranking["tuning"]>[number]): string {
  const said = [
    tuning?.byWord && "word by word",
    tuning?.queryShare && `the first record's terms count for ${Math.round(100 * tuning.queryShare)}%`,
    tuning?.scale && `on a scale of ${tuning.scale}`,
    tuning?.curve && `on a curve of ${tuning.curve}`,
  ];
  return said.filter(Boolean).join(", ") || "as usual";
}

/** The URL that makes a match the record to compare with, and adds the present one to the trail. */
export function stepTo(id: string): string {
  const params = new URLSearchParams(location.search);
  const trail = [...params.getAll("trail"), ...params.getAll("to")].slice(-LONGEST_TRAIL);
  return hrefWith({ to: id, trail, why: null, first: null });
}
