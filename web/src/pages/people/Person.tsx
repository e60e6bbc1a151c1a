/** One person's view, whether they are on file or typed in. */
import { type ReactNode, useState } from "react";
import { asTyped, NotStored, type Profile, ProfileForm } from "@/advising/ProfileForm";
import { profileLine } from "@/advising/words";
import { graphql, refresh, request, useMutation, useQuery } from "@/api/client";
import { type Collection, useWorkspace } from "@/api/workspace";
import { Link, links, setParams, useOptionsParam, useTab } from "@/router";
import {
  Aside,
  Button,
  ButtonLink,
  Checkbox,
  Loaded,
  NoSuchRecord,
  offerUndo,
  PageHeader,
  Tabs,
  toastError,
  useSettled,
} from "@/ui";
import { useUnsaved } from "@/unsaved";
import { Editor, type Save } from "./Editor";
import { asInput } from "./episodes";
import { type Goal, Routes, WhatNext } from "./Futures";
import { Matches, type Me } from "./Matches";
import { type Asking, type Episode, PersonQuery, type Search } from "./queries";
import { ThreeSteps } from "./ThreeSteps";

const Add = graphql(`
  mutation AddEpisode($collection: ID!, $record: ID!, $episode: EpisodeInput!) {
    change: addEpisode(collection: $collection, record: $record, episode: $episode) { revision }
  }
`);
const Edit = graphql(`
  mutation EditEpisode($collection: ID!, $id: ID!, $parts: JSON!) {
    change: editEpisode(collection: $collection, id: $id, parts: $parts) { revision }
  }
`);
const Remove = graphql(`
  mutation RemoveEpisode($collection: ID!, $id: ID!) { change: removeEpisode(collection: $collection, id: $id) { revision } }
`);
const LeaveOut = graphql(`
  mutation LeaveOut($collection: ID!, $record: ID!, $leftOut: Boolean!) {
    leaveOut(collection: $collection, record: $record, leftOut: $leftOut) { revision }
  }
`);

const TABS = [
  { id: "matches", label: "People like them" },
  { id: "next", label: "What came next" },
  { id: "goal", label: "Routes to a goal" },
] as const;

function whole(episode: Episode) {
  const keywords = episode.keywords?.map((word) => word.trim()).filter(Boolean);
  return { ...asInput(episode), description: episode.description, link: episode.link, keywords };
}

/** Only the parts that were touched are sent, so someone else's edit to another part stays. */
function write(collection: string, record: string, before: Episode | null, after: Episode | null) {
  const id = before?.id ?? "";
  if (!after) return request(Remove, { collection, id });
  if (!before) return request(Add, { collection, record, episode: whole(after) });
  const was: Record<string, unknown> = whole(before);
  const touched = Object.entries(whole(after)).filter(([part, it]) => JSON.stringify(it) !== JSON.stringify(was[part]));
  return touched.length ? request(Edit, { collection, id, parts: Object.fromEntries(touched) }) : null;
}

export function OnFile({ collection, id }: { collection: Collection; id: string }) {
  const editable = useWorkspace().viewer.editableCollections.includes(collection.id);
  const leaveOut = useMutation(LeaveOut);
  const [choice, setChoice] = useState<boolean>(); // shown at once, while it is being saved
  const goal = useOptionsParam<Goal>("goal");
  const save: Save = async (before, after) => {
    const done = await write(collection.id, id, before, after);
    await refresh();
    offerUndo(done?.change.revision ?? null);
  };
  return (
    <Loaded query={useQuery(PersonQuery, { collection: collection.id, id }, { keep: false })}>
      {(data) => {
        const person = data.collection?.record;
        if (!person) return <NoSuchRecord collection={collection.id} id={id} />;
        const actions = (
          <ButtonLink icon="search" to={links.people(collection.id)}>
            Find someone else
          </ButtonLink>
        );
        const known = person.values.filter((value) => value.known).map(({ field }) => field);
        return (
          <>
            <PageHeader eyebrow="People like" title={person.title} actions={actions}>
              {profileLine(person.values)}
              {known.length > 1 && " · "}
              <Link to={links.record(collection.id, id)}>Full record</Link>
            </PageHeader>
            <Comparison {...{ collection, known, goal }} me={person} who={{ to: id }}>
              <Editor collection={collection.id} episodes={person.episodes} save={editable ? save : undefined} stored>
                {editable && (
                  <div className="people-consent">
                    <Checkbox
                      label="Leave this person out of other people's results"
                      checked={choice ?? person.leftOut}
                      onChange={({ target }) => {
                        setChoice(target.checked);
                        leaveOut.mutate(
                          { collection: collection.id, record: id, leftOut: target.checked },
                          {
                            onSuccess: (done) => offerUndo(done.leaveOut.revision),
                            onError: toastError,
                            onSettled: () => setChoice(undefined),
                          },
                        );
                      }}
                    />
                  </div>
                )}
              </Editor>
            </Comparison>
          </>
        );
      }}
    </Loaded>
  );
}

interface Typed {
  profile: Profile;
  episodes: Episode[];
  goal: Goal;
}

const NOBODY: Typed = { profile: {}, episodes: [], goal: {} };

export function TypedIn({ collection }: { collection: Collection }) {
  const [typed, setTyped] = useUnsaved(`people/${collection.id}`, NOBODY);
  const { episodes } = typed;
  const profile = useSettled(typed.profile, 300);
  const save: Save = async (before, after) => {
    const id = String(Math.max(0, ...episodes.map((each) => Number(each.id))) + 1);
    const added = after ? [{ ...after, id, label: after.category?.label ?? "", ongoing: !after.end }] : [];
    const next = [...episodes.filter((each) => each !== before), ...added];
    setTyped({ ...typed, episodes: next.toSorted((a, b) => (a.start ?? "~").localeCompare(b.start ?? "~")) });
  };
  const clear = (
    <Button icon="trash" onClick={() => setTyped(NOBODY)}>
      Clear and start again
    </Button>
  );
  return (
    <>
      <PageHeader eyebrow="People like" title="Someone new" actions={clear} graphql={false}>
        <NotStored />
      </PageHeader>
      <Comparison
        collection={collection}
        known={Object.keys(profile)}
        goal={[typed.goal, (goal) => setTyped({ ...typed, goal })]}
        me={{ title: "Your client", episodes }}
        who={{ like: Object.keys(profile).length ? asTyped(profile) : undefined, episodes: episodes.map(asInput) }}
      >
        <Editor collection={collection.id} episodes={episodes} save={save}>
          <ProfileForm
            collection={collection.id}
            fields={collection.fields.filter(comparable)}
            profile={typed.profile}
            onChange={(changed) => setTyped({ ...typed, profile: changed })}
          />
        </Editor>
      </Comparison>
    </>
  );
}

const comparable = ({ type }: { type: string }) => type !== "timeline" && type !== "text";

interface Props {
  collection: Collection;
  /** The profile fields that they have. */
  known: string[];
  me: Me;
  who: Pick<Asking, "to" | "like" | "episodes">;
  goal: [Goal, (goal: Goal) => void];
  children: ReactNode;
}

function Comparison({ collection, known, me, who, goal: [goal, setGoal], children }: Props) {
  const [search, setSearch] = useOptionsParam<Search>("search");
  const tab = useTab(TABS);
  const fields = collection.fields.filter((field) => comparable(field) && known.includes(field.name));
  const same = search.same?.filter((field) => known.includes(field));
  const near = search.near?.filter(({ field }) => known.includes(field));
  const asking = { ...search, same, near, ...who, collection: collection.id };
  return (
    <div className="with-sidebar">
      <Aside label="Choose who counts as alike">
        <ThreeSteps collection={collection.id} {...{ fields, search, setSearch }} />
      </Aside>
      <div className="stack">
        {children}
        {me.episodes.length > 0 && (
          <Tabs label="Results" tabs={TABS} value={tab} onChange={(id) => setParams({ tab: id })}>
            {tab === "matches" && <Matches me={me} asking={asking} />}
            {tab === "next" && <WhatNext asking={asking} />}
            {tab === "goal" && <Routes {...{ me, asking, goal, setGoal }} />}
          </Tabs>
        )}
      </div>
    </div>
  );
}
