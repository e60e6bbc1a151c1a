import { useWorkspace } from "@/api/workspace";
import { titled } from "@/format";
import { Options, Select } from "./inputs";

interface Props {
  ids: string[];
  value: string;
  onChange: (id: string) => void;
}

/** Absent if there is no other to choose. */
export function SchemeChoice({ ids, value, onChange }: Props) {
  const { schemes } = useWorkspace();
  if (ids.every((id) => id === value)) return null;
  return (
    <Select label="Scheme" hideLabel value={value} onChange={({ target }) => onChange(target.value)}>
      {!value && <option value="">Choose a scheme</option>}
      <Options of={ids} name={(id) => titled(schemes.find((each) => each.id === id)?.title || id)} />
    </Select>
  );
}
