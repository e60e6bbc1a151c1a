import type { ReactNode } from "react";
import { type Collection, useWorkspace } from "@/api/workspace";
import { href, links, navigate, useParams } from "@/router";
import { ButtonLink } from "./Button";
import { Options, Select } from "./inputs";
import { Empty, NotAllowed } from "./states";

/** The collection that the URL names, or else the first. */
export function WithCollection({ children }: { children: (collection: Collection) => ReactNode }) {
  const { collections, viewer } = useWorkspace();
  const named = useParams().get("collection");
  const collection = collections.find(({ id }) => !named || id === named);
  if (collection) return children(collection);
  const title = named ? `There is no collection called “${named}” to see` : "There are no records to see yet";
  if (!viewer.canAdminister)
    return <NotAllowed title={title}>It may be private. Sign in with a token that opens it.</NotAllowed>;
  return <Empty title={title} action={<ButtonLink to="/">See what is in the workspace</ButtonLink>} />;
}

/** Moves this page to another collection. Absent if there is no other. */
export function CollectionSwitch({ value, among }: { value: string; among?: Collection[] }) {
  const all = useWorkspace().collections;
  const collections = among ?? all;
  if (collections.length < 2) return null;
  return (
    <Select
      label="Collection"
      hideLabel
      value={value}
      onChange={(event) => navigate(href(location.pathname, { collection: event.target.value }))}
    >
      <Options of={collections.map(({ id }) => id)} />
    </Select>
  );
}

export function NoSuchRecord({ collection, id }: { collection: string; id: string }) {
  return (
    <Empty
      title={`There is no record “${id}” to see`}
      action={<ButtonLink to={links.browse(collection)}>Browse the collection</ButtonLink>}
    >
      It may have been deleted, or be open only to those who have signed in.
    </Empty>
  );
}
