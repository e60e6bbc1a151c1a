import { type ReactNode, useState } from "react";
import { WithPeople } from "@/advising/WithPeople";
import { profileLine } from "@/advising/words";
import { useQuery } from "@/api/client";
import { hasTimelines, useWorkspace } from "@/api/workspace";
import { count, percent, titled } from "@/format";
import { href, Link, setParams, useOptionsParam, useParams, useTab } from "@/router";
import { Button, ButtonLink, Empty, Input, Loaded, Options, PageHeader, Select, Tabs, useSettled } from "@/ui";
import { longest } from "./episodes";
import { type Goal, Routes } from "./Futures";
import { hrefTo } from "./Matches";
import { OnFile, TypedIn } from "./Person";
import { type Episode, FindQuery, TypicalQuery } from "./queries";
import { Axis, Legend, Strip } from "./Timeline";

const PAGE = 10;
const MOST = 100;
const TABS = [
  { id: "find", label: "Find a person" },
  { id: "typical", label: "Typical timelines" },
  { id: "goal", label: "Routes to a goal" },
] as const;

export default function PeoplePage() {
  const params = useParams();
  const to = params.get("to");
  return (
    <WithPeople among={useWorkspace().collections.filter(hasTimelines)} having="timelines">
      {(collection, switcher) => {
        if (to) return <OnFile key={`${collection.id}/${to}`} collection={collection} id={to} />;
        if (params.has("new")) return <TypedIn key={collection.id} collection={collection} />;
        return <Start key={collection.id} collection={collection.id} switcher={switcher} />;
      }}
    </WithPeople>
  );
}

function Start({ collection, switcher }: { collection: string; switcher: ReactNode }) {
  const tab = useTab(TABS);
  const [goal, setGoal] = useOptionsParam<Goal>("goal");
  const actions = (
    <>
      {switcher}
      <ButtonLink variant="primary" icon="plus" to={href("/people", { collection, new: 1 })}>
        Type in someone new
      </ButtonLink>
    </>
  );
  return (
    <>
      <PageHeader eyebrow={titled(collection)} title="People like me" actions={actions}>
        Start from one person's story. See whose ran like it, and what they did next.
      </PageHeader>
      <Tabs label="Ways to start" tabs={TABS} value={tab} onChange={(id) => setParams({ tab: id })}>
        {tab === "find" && <Find collection={collection} />}
        {tab === "typical" && <Typical collection={collection} />}
        {tab === "goal" && <Routes asking={{ collection }} goal={goal} setGoal={setGoal} />}
      </Tabs>
    </>
  );
}

function Find({ collection }: { collection: string }) {
  const [{ words = "" }, setFind] = useOptionsParam<{ words?: string }>("q");
  const [first, setFirst] = useState(PAGE);
  const query = useQuery(FindQuery, { collection, search: useSettled(words.trim()) || null, first });
  return (
    <div className="stack">
      <div className="people-search">
        <Input
          label="Search profiles and episodes"
          type="search"
          placeholder="A name, a job, a subject, a place"
          autoComplete="off"
          value={words}
          onChange={({ target }) => setFind({ words: target.value || undefined })}
        />
      </div>
      <Loaded query={query}>
        {({ collection: found }) =>
          found?.records.nodes.length ? (
            <div className="stack" aria-busy={query.isPlaceholderData}>
              <p className="muted" role="status">
                {count(found.records.totalCount, "person", "people")}. Choose one to see who is like them.
              </p>
              <Timelines rows={found.records.nodes.map((each) => ({ ...each, detail: profileLine(each.values) }))} />
              {first < Math.min(found.records.totalCount, MOST) && (
                <div>
                  <Button onClick={() => setFirst(first + PAGE)}>Show more people</Button>
                </div>
              )}
            </div>
          ) : (
            <Empty title="Nobody has those words">Try fewer words, or other ones.</Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Typical({ collection }: { collection: string }) {
  const groups = Number(useParams().get("groups")) || 5;
  const query = useQuery(TypicalQuery, { collection, count: groups });
  return (
    <div className="stack">
      <div className="row spread">
        <p className="muted">People are grouped by their timelines. Each group is shown by its most central member.</p>
        <Select label="Groups" hideLabel value={groups} onChange={({ target }) => setParams({ groups: target.value })}>
          <Options of={["3", "5", "8", "12"]} name={(each) => `${each} groups`} />
        </Select>
      </div>
      <Loaded query={query}>
        {({ typicalTimelines }) => (
          <div aria-busy={query.isPlaceholderData}>
            <Timelines
              rows={typicalTimelines.map(({ representative: id, size, share, episodes }, index) => {
                const detail = count(size, "person", "people");
                return { id, title: `Group ${index + 1}`, figure: percent(share), detail, episodes };
              })}
            />
          </div>
        )}
      </Loaded>
    </div>
  );
}

interface Row {
  id: string;
  title: string;
  figure?: string;
  detail: string;
  episodes: readonly Episode[];
}

function Timelines({ rows }: { rows: Row[] }) {
  const span = longest(rows.map(({ episodes }) => episodes));
  return (
    <div className="stack tight">
      <Legend episodes={rows.flatMap(({ episodes }) => episodes)} />
      {rows.length > 0 && <Axis span={span} />}
      <div className="advising-rows">
        {rows.map(({ id, title, figure, detail, episodes }) => (
          <article key={id} className="stack tight" aria-label={title}>
            <div className="people-who">
              {figure && <span className="advising-figure">{figure}</span>}
              <Link to={hrefTo(id)}>{title}</Link>
              <span className="small muted">{detail}</span>
            </div>
            <Strip episodes={episodes} span={span} />
          </article>
        ))}
      </div>
    </div>
  );
}
