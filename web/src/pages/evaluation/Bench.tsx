import { type ReactNode, useRef, useState } from "react";
import type { Collection } from "@/api/workspace";
import { hasTopics } from "@/api/workspace";
import { hrefWith } from "@/router";
import { Button, ButtonLink, Empty, ErrorState, Loading, Select } from "@/ui";
import { RankingChoice } from "./RankingChoice";
import { keep, type Setup, type Task, useChoices, useSetup } from "./setup";
import { TruthChoice } from "./TruthChoice";

export function TaskChoice({
  collection,
  value,
  onChange,
}: {
  collection: Collection;
  value: Task;
  onChange: (task: Task) => void;
}) {
  const people = collection.fields.some(({ type }) => type === "timeline");
  if (!people && !hasTopics(collection)) return null;
  return (
    <Select label="What to test" value={value} onChange={({ target }) => onChange(target.value as Task)}>
      <option value="SIMILAR">More like this</option>
      {people && <option value="PEOPLE_LIKE_ME">People like me</option>}
      {hasTopics(collection) && <option value="SEARCH">Search by topic</option>}
    </Select>
  );
}

export const forTask = (task: Task): Setup => ({ task, before: {}, after: {}, truth: {} });

interface Props<Data> {
  collection: Collection;
  /** What to call the ranking, or each of two. */
  labels: [string, string?];
  /** The button's words. */
  action: string;
  /** What to show until it is pressed. */
  invitation: { title: string; text: string };
  query: { data: Data | undefined; error: Error | null; isFetching: boolean; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A form for the setup, beside what came of running it. */
export function Bench<Data>({ collection, labels: [first, second], action, invitation, query, children }: Props<Data>) {
  const [setup, run] = useSetup();
  const [edited, setEdited] = useState<{ from: string; to: Setup }>();
  const from = JSON.stringify(setup);
  const draft = edited?.from === from ? edited.to : setup;
  const change = (changed: Partial<Setup>) => setEdited({ from, to: { ...draft, ...changed } });
  const common = { collection, task: draft.task, hidden: [draft.truth.column, ...(draft.truth.leaveOut ?? [])] };
  const result = useRef<HTMLElement>(null);
  const judged = useChoices(collection.id).data?.agreement.judged;
  const outdated = run && JSON.stringify(draft) !== from;

  function outcome() {
    if (run && !judged && !setup.truth.column)
      return (
        <Empty
          icon="check"
          title="First, say what a right answer is"
          action={<ButtonLink to={hrefWith({ tab: "judge", run: null })}>Judge some matches</ButtonLink>}
        >
          Nobody has judged this collection yet. Do that, or choose a field that good matches should share.
        </Empty>
      );
    if (!run)
      return (
        <Empty icon="chart" title={invitation.title}>
          {invitation.text}
        </Empty>
      );
    if (query.error) return <ErrorState error={query.error} retry={() => query.refetch()} />;
    return query.data && !query.isFetching ? (
      children(query.data)
    ) : (
      <Loading>Trying every query. A large collection can take a minute.</Loading>
    );
  }

  return (
    <div className="with-sidebar evaluation-bench">
      <form
        className="stack evaluation-form"
        onSubmit={(event) => {
          event.preventDefault();
          setEdited(undefined);
          if (run && !outdated && (query.data || query.error)) query.refetch();
          else keep(draft, true);
          const top = result.current?.getBoundingClientRect().top ?? 0;
          if (top < 0 || top > innerHeight / 2) result.current?.scrollIntoView();
        }}
      >
        <TaskChoice collection={collection} value={draft.task} onChange={(task) => change(forTask(task))} />
        <TruthChoice {...common} value={draft.truth} onChange={(truth) => change({ truth })} />
        <RankingChoice {...common} label={first} value={draft.before} onChange={(before) => change({ before })} />
        {second && (
          <RankingChoice {...common} open label={second} value={draft.after} onChange={(after) => change({ after })} />
        )}
        <div className="stack tight evaluation-run">
          <Button type="submit" variant="primary">
            {action}
          </Button>
          {outdated && <p className="small muted">The result is still that of the earlier settings.</p>}
        </div>
      </form>
      <section ref={result} className="stack" aria-label="Result">
        {outcome()}
      </section>
    </div>
  );
}

/** The setup, and how to run the slow query that it leads to: once, when asked, and only if there is a truth. */
export function useRun(collection: string) {
  const [setup, run] = useSetup();
  const judged = useChoices(collection).data?.agreement.judged;
  return [setup, { enabled: run && !!(judged || setup.truth.column), keep: false, once: true }] as const;
}
