import { useState } from "react";
import { useOutline } from "@/advising/concepts";
import { titled } from "@/format";
import { toggled } from "@/lists";
import { Button, Checkbox } from "@/ui";
import { useEpisodeSchemes } from "./classes";
import type { Search } from "./queries";

interface CategoriesProps {
  collection: string;
  value: Search["categories"];
  onChange: (categories: string[] | undefined) => void;
}

export function Categories({ collection, value, onChange }: CategoriesProps) {
  const [asked, setAsked] = useState(false);
  const outline = useOutline(useEpisodeSchemes(collection)?.category);
  if (!outline) return <p className="small muted">There are too many kinds to list, so all of them count.</p>;
  const fine = asked || outline.some(({ id, above }) => above.length && value?.includes(id));
  const leaves = outline.filter(({ id }) => !outline.some(({ above }) => above.includes(id)));
  const listed = fine ? leaves : outline.filter(({ above }) => !above.length);
  const counted = listed.filter(({ id, above }) => !value || [id, ...above].some((each) => value.includes(each)));
  const ids = counted.map(({ id }) => id);
  function set(id: string, on: boolean) {
    const next = toggled(ids, id, on);
    onChange(next?.length === listed.length ? undefined : next);
  }
  return (
    <>
      <div className={fine ? "people-kinds" : "stack tight"}>
        {listed.map(({ id, label }) => (
          <Checkbox
            key={id}
            label={titled(label)}
            checked={ids.includes(id)}
            disabled={ids.length === 1 && ids.includes(id)}
            onChange={({ target }) => set(id, target.checked)}
          />
        ))}
      </div>
      {!fine && outline.length > listed.length && (
        <div>
          <Button compact variant="quiet" icon="down" onClick={() => setAsked(true)}>
            Choose one by one
          </Button>
        </div>
      )}
    </>
  );
}
