import { Counts } from "@/filters/Counts";
import { toggled } from "@/lists";
import { navigate } from "@/router";
import { seriesColour } from "@/ui";
import { narrowed, type Search, type Topics } from "./view";

const RELATED = 10;

export function Narrowing({ topics, search }: { topics: Topics; search: Search }) {
  const related = topics.related.slice(0, RELATED).map(({ text, count }) => ({ label: text, count }));
  const known = (values: Topics["licences"]) => (values.some(({ label }) => label !== "unknown") ? values : []);
  return (
    <>
      <Group title="Related topics" name="topic" colour={2} values={related} chosen={search.selected} />
      <Group title="Licence" name="licence" colour={0} values={known(topics.licences)} chosen={search.licences} />
      <Group title="Format" name="format" colour={1} values={known(topics.formats)} chosen={search.formats} />
    </>
  );
}

interface Props {
  title: string;
  /** The URL's parameter. */
  name: string;
  colour: number;
  values: readonly { label: string; count: number }[];
  chosen: string[];
}

function Group({ title, name, colour, values, chosen }: Props) {
  if (!values.length) return null;
  const rows = values.map(({ label, count }) => {
    const on = chosen.includes(label);
    return {
      id: label,
      label,
      count,
      chosen: on,
      choose: () => navigate(narrowed({ [name]: toggled(chosen, label, !on) })),
    };
  });
  return (
    <section className="stack tight" aria-label={title} style={{ "--tint": seriesColour(colour) } as object}>
      <h2 className="eyebrow">{title}</h2>
      <Counts rows={rows} />
    </section>
  );
}
