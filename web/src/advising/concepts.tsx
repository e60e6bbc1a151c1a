import { graphql, useQuery } from "@/api/client";
import { useWorkspace } from "@/api/workspace";
import { titled } from "@/format";
import { ConceptPicker, Removable, Select } from "@/ui";

const Outline = graphql(`
  query Outline($scheme: ID!, $first: Int!) {
    scheme(id: $scheme) { concepts(first: $first) { nodes { id label broader { id } } } }
  }
`);

const LONGEST_LIST = 200;

export interface Chosen {
  id: string;
  label: string;
}

/** A small scheme's concepts in the order of its tree, each with those above it. Null for a large scheme. */
export function useOutline(scheme: string | null | undefined) {
  const size = useWorkspace().schemes.find(({ id }) => id === scheme)?.conceptCount ?? 0;
  const options = { enabled: !!scheme && size <= LONGEST_LIST, keep: false, shown: false };
  const concepts = useQuery(Outline, { scheme: scheme ?? "", first: LONGEST_LIST }, options).data?.scheme?.concepts;
  const under = (above: string[]): (Chosen & { above: string[] })[] =>
    (concepts?.nodes ?? [])
      .filter(({ broader }) => broader[0]?.id === above.at(-1))
      .flatMap(({ id, label }) => [{ id, label, above }, ...under([...above, id])]);
  return size > LONGEST_LIST ? null : under([]);
}

interface Props {
  scheme: string;
  label: string;
  value: Chosen | null | undefined;
  onChange: (value: Chosen | null) => void;
  /** What choosing nothing is called. */
  none?: string;
  required?: boolean;
}

/** One concept: from a list if the scheme is small, and else by typing. */
export function ConceptChoice({ scheme, label, value, onChange, none = "Not given", required }: Props) {
  const outline = useOutline(scheme);
  if (!outline)
    return (
      <div className="stack tight">
        <ConceptPicker scheme={scheme} label={label} onPick={onChange} />
        {value && (
          <div>
            <Removable onRemove={() => onChange(null)}>{value.label}</Removable>
          </div>
        )}
      </div>
    );
  const choose = (id: string) => onChange(outline.find((each) => each.id === id) ?? null);
  return (
    <Select label={label} required={required} value={value?.id ?? ""} onChange={({ target }) => choose(target.value)}>
      <option value="">{none}</option>
      {value && !outline.some(({ id }) => id === value.id) && <option value={value.id}>{value.label}</option>}
      {outline.map(({ id, label, above }) => (
        <option key={id} value={id}>
          {"\u2003".repeat(above.length) + titled(label)}
        </option>
      ))}
    </Select>
  );
}
