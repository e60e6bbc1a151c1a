import { useFields } from "@/api/workspace";
import { percent, titled } from "@/format";

const COLOURS = 10;

/** Past the last colour, they come round again paler. */
export function seriesColour(index: number): string {
  const colour = `var(--field-${Math.max(index, 0) % COLOURS})`;
  return index < COLOURS ? colour : `color-mix(in oklab, ${colour} 50%, var(--surface))`;
}

/** A field keeps its colour wherever it appears. */
export function useFieldColour(collection: string): (field: string) => string {
  const fields = useFields(collection);
  return (field) => seriesColour(fields.findIndex(({ name }) => name === field));
}

export function Swatch({ colour }: { colour: string }) {
  return <span className="swatch" style={{ background: colour }} />;
}

/** A score from 0 to 1, split into what each field gave. */
export function ScoreBar({
  collection,
  fields,
}: {
  collection: string;
  fields: readonly { field: string; contribution: number }[];
}) {
  const colour = useFieldColour(collection);
  const words = fields.map(({ field, contribution }) => `${titled(field)} gives ${percent(contribution)}`);
  return (
    <div className="score-bar" role="img" aria-label={words.join(", ") || "No score"}>
      {fields.map(({ field, contribution }, index) => (
        <span key={field} title={words[index]} style={{ width: `${contribution * 100}%`, background: colour(field) }} />
      ))}
    </div>
  );
}
