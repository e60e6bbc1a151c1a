import { useState } from "react";
import { useOutline } from "@/advising/concepts";
import { graphql, useQuery } from "@/api/client";
import { titled } from "@/format";
import { toggled } from "@/lists";
import { Button, Checkbox } from "@/ui";
import { useEpisodeSchemes } from "./classes";
import type { Search } from "./queries";

const UsedQuery = graphql(`
  query CategoriesUsed($collection: ID!) { collection(id: $collection) { episodeCategories { id } } }
`);

/** The categories that someone in the collection has, since collections share one scheme of them. Null if it is large. */
function useUsed(collection: string) {
  const outline = useOutline(useEpisodeSchemes(collection)?.category);
  const { data, isPending } = useQuery(UsedQuery, { collection }, { keep: false, shown: false });
  const used = data?.collection?.episodeCategories;
  if (isPending) return [];
  return outline?.filter(({ id }) => used?.some((each) => each.id === id) ?? true) ?? null;
}

interface CategoriesProps {
  collection: string;
  value: Search["categories"];
  onChange: (categories: string[] | undefined) => void;
}

export function Categories({ collection, value, onChange }: CategoriesProps) {
  const [asked, setAsked] = useState(false);
  const outline = useUsed(collection);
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
