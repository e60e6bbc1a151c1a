import "./filters.css";
import { number } from "@/format";
import { Button } from "@/ui";

interface Row {
  id: string;
  label: string;
  count: number;
  chosen?: boolean;
  choose: () => void;
}

/** Values to choose from, each over a bar as long as its count. The bars take `--tint` from above. */
export function Counts({ rows, more }: { rows: Row[]; more?: () => void }) {
  const most = Math.max(...rows.map(({ count }) => count));
  if (!rows.length) return <p className="small muted">None of these records has one.</p>;
  return (
    <div className="facet-counts">
      {rows.map(({ id, label, count, chosen, choose }) => (
        <button
          key={id}
          type="button"
          aria-pressed={chosen}
          onClick={choose}
          style={{ "--share": count / most } as object}
        >
          <span className="grow">{label}</span> <span className="numeric muted">{number(count)}</span>
        </button>
      ))}
      {more && (
        <Button compact variant="quiet" icon="plus" onClick={more}>
          Show more
        </Button>
      )}
    </div>
  );
}
