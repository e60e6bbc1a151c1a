import { count, titled } from "@/format";

export const YEAR = 365.25;

/** A number of days, as someone would say it. */
export function lasting(days: number): string {
  if (days < 14) return count(Math.round(days), "day");
  if (days < 88) return count(Math.round(days / 7), "week");
  return days < 2 * YEAR ? count(Math.round((12 * days) / YEAR), "month") : count(Math.round(days / YEAR), "year");
}

export interface Fact {
  field: string;
  type: string;
  text: string | null;
  known: boolean;
  boolean: boolean | null;
  terms: { label: string }[];
}

/** A profile in one line. A yes is named, and a no is left out. */
export function profileLine(values: readonly Fact[]): string {
  return values
    .filter(({ type, known, boolean }) => known && boolean !== false && !["timeline", "text"].includes(type))
    .map(({ field, type, text, boolean, terms }) => {
      const value = type === "concepts" ? terms.map(({ label }) => label).join(", ") : text;
      return boolean ? titled(field) : `${titled(field)}: ${value}`;
    })
    .join(" · ");
}
