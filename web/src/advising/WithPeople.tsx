import type { ReactNode } from "react";
import { type Collection, useWorkspace } from "@/api/workspace";
import { useParams } from "@/router";
import { ButtonLink, CollectionSwitch, Empty, NotAllowed } from "@/ui";

interface Props {
  /** The collections that this page can show, with the one to open first. */
  among: Collection[];
  /** What those have, such as "timelines". */
  having: string;
  children: (collection: Collection, switcher: ReactNode) => ReactNode;
}

export function WithPeople({ among, having, children }: Props) {
  const { viewer } = useWorkspace();
  const named = useParams().get("collection");
  const collection = among.find(({ id }) => !named || id === named);
  const title = named ? `There are no ${having} to see in “${named}”` : `There are no ${having} to see yet`;
  if (!collection && !viewer.canAdminister)
    return <NotAllowed title={title}>They may be private. Sign in with a token that opens them.</NotAllowed>;
  if (!collection)
    return (
      <Empty icon="people" title={title} action={<ButtonLink to="/import">Import a file</ButtonLink>}>
        Import a table with a row for each thing that someone did: the person, a category, a start and an end.
      </Empty>
    );
  return children(collection, <CollectionSwitch value={collection.id} among={among} />);
}
