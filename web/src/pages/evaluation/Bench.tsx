import { type ReactNode, useState } from "react";
import type { Collection } from "@/api/workspace";
import { hrefWith } from "@/router";
import { ButtonLink, Empty, ErrorState, Loading } from "@/ui";
import { Layout } from "./Layout";
import { RankingChoice } from "./RankingChoice";
import { forTask, keep, type Setup, useChoices, useSetup } from "./setup";
import { TaskChoice } from "./TaskChoice";
import { TruthChoice } from "./TruthChoice";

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

/** The setup of a test on a collection's rankings, and its result. */
export function Bench<Data>({ collection, labels: [first, second], action, invitation, query, children }: Props<Data>) {
  const [setup, run] = useSetup();
  const [edited, setEdited] = useState<{ from: string; to: Setup }>();
  const from = JSON.stringify(setup);
  const draft = edited?.from === from ? edited.to : setup;
  const change = (changed: Partial<Setup>) => setEdited({ from, to: { ...draft, ...changed } });
  const common = { collection, task: draft.task, hidden: [draft.truth.column, ...(draft.truth.leaveOut ?? [])] };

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

  function onSubmit() {
    setEdited(undefined);
    if (run && !outdated && (query.data || query.error)) query.refetch();
    else keep(draft, true);
  }

  const inputs = (
    <>
      <TaskChoice collection={collection} value={draft.task} onChange={(task) => change(forTask(task))} />
      <TruthChoice {...common} value={draft.truth} onChange={(truth) => change({ truth })} />
      <RankingChoice {...common} label={first} value={draft.before} onChange={(before) => change({ before })} />
      {second && (
        <RankingChoice
          {...common}
          open={!setup.edit}
          label={second}
          value={draft.after}
          onChange={(after) => change({ after })}
        />
      )}
    </>
  );
  return <Layout {...{ inputs, action, outdated, onSubmit }}>{outcome()}</Layout>;
}

/** The setup, and how to run the slow query that it leads to: once, when asked, and only if there is a truth. */
export function useRun(collection: string) {
  const [setup, run] = useSetup();
  const judged = useChoices(collection).data?.agreement.judged;
  return [setup, { enabled: run && !!(judged || setup.truth.column), keep: false, once: true }] as const;
}
