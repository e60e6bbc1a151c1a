/** The hierarchy. A branch is fetched when it is opened, a page at a time, so a scheme's size does not matter. */
import {
  createContext,
  type DragEvent,
  type KeyboardEvent,
  type ReactNode,
  use,
  useEffect,
  useRef,
  useState,
} from "react";
import { useQuery } from "@/api/client";
import { number } from "@/format";
import { Icon, toast } from "@/ui";
import { Narrower, type Row, showConcept, useCurator } from "./concept";
import { usePropose } from "./Review";
import { ITEM, moveFocus } from "./treeKeys";

/** A concept at one place in the tree, since it may have several parents. */
interface Place {
  id: string;
  parent: string | null;
}

interface Shared {
  scheme: string;
  selected: string | null;
  held?: Place;
  hold: (place?: Place) => void;
  drop: (to: string | null) => void;
  /** The concept that has just been moved, until the focus has followed it. */
  moved?: string;
  setMoved: (id?: string) => void;
}

const TreeContext = createContext<Shared>({} as Shared);
const OPEN_ON_HOVER_MILLISECONDS = 700;

/** `route` leads from a top concept down to the selected one. */
export function Tree({ scheme, selected, route }: { scheme: string; selected: string | null; route: Row[] }) {
  const propose = usePropose();
  const [held, hold] = useState<Place>();
  const [moved, setMoved] = useState<string>();
  const [inside, setInside] = useState(false);

  function drop(to: string | null) {
    hold(undefined);
    if (!held || to === held.id || to === held.parent) return;
    propose(
      { scheme, edits: [{ move: { concept: held.id, to, fromParent: to === null ? null : held.parent } }] },
      () => {
        showConcept(held.id);
        setMoved(held.id);
      },
    );
  }

  return (
    <TreeContext value={{ scheme, selected, held, hold, drop, moved, setMoved }}>
      <div className="schemes-tree-box">
        <div
          className="schemes-tree"
          role="tree"
          aria-label="Concepts"
          tabIndex={inside ? -1 : 0}
          onKeyDown={moveFocus}
          onBlur={() => setInside(false)}
          onFocus={({ target, currentTarget: tree }) => {
            setInside(true);
            if (target === tree && tree.matches(":focus-visible"))
              (
                tree.querySelector<HTMLElement>("[aria-selected=true]") ?? tree.querySelector<HTMLElement>(ITEM)
              )?.focus();
          }}
        >
          <Branch parent={null} level={1} route={route} />
        </div>
        {held?.parent && (
          <button
            type="button"
            className="schemes-top"
            onClick={() => drop(null)}
            onDragOver={(event) => event.preventDefault()}
            onDrop={() => drop(null)}
          >
            Put it at the top level
          </button>
        )}
      </div>
    </TreeContext>
  );
}

interface BranchProps {
  parent: string | null;
  level: number;
  /** What is left of the route, if it passes this way. */
  route: Row[];
  after?: string | null;
  before?: number;
}

function Branch({ parent, level, route, after, before = 0 }: BranchProps) {
  const { scheme } = use(TreeContext);
  const [more, setMore] = useState(false);
  const query = useQuery(Narrower, { scheme, id: parent ?? "", top: parent === null, after }, { shown: level === 1 });
  const page = query.data?.scheme?.topConcepts ?? query.data?.scheme?.concept?.narrower;
  if (query.error)
    return (
      <Extra level={level} act={query.refetch}>
        {query.error.message} Try again
      </Extra>
    );
  if (!page)
    return (
      query.isPending && (
        <Extra level={level} busy>
          Loading…
        </Extra>
      )
    );

  const [next] = route;
  const unlisted = next && !page.nodes.some(({ id }) => id === next.id);
  const continued = more && page.pageInfo.hasNextPage;

  const fetched = before + page.nodes.length;
  return (
    <>
      {page.nodes.map((row) => (
        <Item key={row.id} {...{ row, parent, level }} route={row.id === next?.id ? route : []} />
      ))}
      {continued && (
        <Branch {...{ parent, level }} route={unlisted ? route : []} after={page.pageInfo.endCursor} before={fetched} />
      )}
      {!more && page.pageInfo.hasNextPage && (
        <Extra level={level} act={() => setMore(true)}>
          Show more ({number(page.totalCount - fetched)} left)
        </Extra>
      )}
      {/* The selected concept is shown even if its page has not been fetched, or it is deprecated and so on none. */}
      {unlisted && !continued && <Item key={next.id} row={next} {...{ parent, level, route }} />}
    </>
  );
}

const indented = (level: number) => ({ paddingLeft: `${Math.min(level - 1, 10) * 1.05}rem` });

function Extra({
  level,
  act,
  busy,
  children,
}: {
  level: number;
  act?: () => void;
  busy?: boolean;
  children: ReactNode;
}) {
  function run({ currentTarget }: { currentTarget: HTMLElement }) {
    (currentTarget.previousElementSibling as HTMLElement | null)?.focus();
    act?.();
  }
  return (
    <div
      className="schemes-item extra"
      role="treeitem"
      aria-level={level}
      aria-selected={false}
      aria-busy={busy}
      tabIndex={-1}
      style={indented(level)}
      onClick={run}
      onKeyDown={(event) => event.key === "Enter" && run(event)}
    >
      <span className="schemes-twist" />
      {children}
    </div>
  );
}

function Item({ row, parent, level, route }: { row: Row } & BranchProps) {
  const { selected, held, hold, drop, moved, setMoved } = use(TreeContext);
  const curator = useCurator();
  const element = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState(false);
  const [over, setOver] = useState(false);
  const { id, label, notation, narrowerCount } = row;
  const open = opened && narrowerCount > 0;
  const leadsTo = route.at(-1)?.id;

  useEffect(() => {
    if (leadsTo) setOpened(true);
    const [item, tree] = [element.current, element.current?.parentElement];
    if (leadsTo !== id || !item || !tree) return;
    const offset = item.offsetTop - tree.scrollTop;
    if (offset < 0 || offset > tree.clientHeight - item.clientHeight)
      tree.scrollTop = item.offsetTop - tree.clientHeight / 2;
  }, [leadsTo, id]);

  useEffect(() => {
    if (moved !== id || leadsTo !== id) return;
    element.current?.focus();
    setMoved(undefined);
  }, [moved, setMoved, leadsTo, id]);

  useEffect(() => {
    const timer = over ? setTimeout(setOpened, OPEN_ON_HOVER_MILLISECONDS, true) : undefined;
    return () => clearTimeout(timer);
  }, [over]);

  function press(event: KeyboardEvent) {
    const key = event.ctrlKey || event.metaKey ? `Control+${event.key}` : event.key;
    if (key === "Enter" || key === " ") showConcept(id);
    else if (key === "ArrowRight" && narrowerCount && !open) setOpened(true);
    else if (key === "ArrowLeft" && open) setOpened(false);
    else if (key === "Control+v" && held) drop(id);
    else if (key === "Escape" && held) hold(undefined);
    else if (key === "Control+x" && curator) {
      hold({ id, parent });
      toast(`Go to the concept that ${label} belongs under, and press Ctrl+V. Escape cancels.`);
    } else return;
    event.preventDefault();
  }

  function dragOver(event: DragEvent) {
    if (!held || held.id === id) return;
    event.preventDefault();
    setOver(true);
  }

  const states = [over && "over", held?.id === id && held.parent === parent && "held", row.deprecated && "deprecated"];
  return (
    <>
      <div
        ref={element}
        className={["schemes-item", ...states].filter(Boolean).join(" ")}
        role="treeitem"
        aria-level={level}
        aria-selected={id === selected}
        aria-expanded={narrowerCount ? open : undefined}
        data-label={label}
        tabIndex={-1}
        style={indented(level)}
        draggable={curator}
        onKeyDown={press}
        onClick={({ target }) =>
          narrowerCount && (target as Element).closest(".schemes-twist") ? setOpened(!open) : showConcept(id)
        }
        onDragStart={(event) => {
          event.dataTransfer.setData("application/x-kinpath-concept", id);
          hold({ id, parent });
        }}
        onDragEnd={() => hold(undefined)}
        onDragOver={dragOver}
        onDragLeave={() => setOver(false)}
        onDrop={() => {
          setOver(false);
          drop(id);
        }}
      >
        <span className="schemes-twist">{narrowerCount > 0 && <Icon name={open ? "down" : "right"} />}</span>
        {notation && <span className="schemes-code">{notation}</span>}
        <span className="grow schemes-line" title={label}>
          {label}
        </span>
        {row.deprecated && <span className="visually-hidden">deprecated</span>}
        {narrowerCount > 0 && (
          <span className="schemes-code" aria-hidden>
            {number(narrowerCount)}
          </span>
        )}
      </div>
      {open && <Branch parent={id} level={level + 1} route={route.slice(1)} />}
    </>
  );
}
