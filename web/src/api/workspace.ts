import { createContext, use } from "react";
import { graphql, type ResultOf } from "./client";

/** Asked once for every page, so keep it cheap. */
export const WorkspaceQuery = graphql(`
  query Workspace {
    revision
    viewer { name role signedIn canEditSchemes canAdminister editableCollections }
    collections { id description public recordCount hasSteps fields { name type weight scheme columns } }
    schemes { id title description conceptCount collections }
  }
`);

export type Workspace = ResultOf<typeof WorkspaceQuery>;
export type Collection = Workspace["collections"][number];
export type Field = Collection["fields"][number];

export const hasTimelines = ({ fields }: Collection) => fields.some(({ type }) => type === "timeline");

export const ofPeople = (it: Collection) => hasTimelines(it) || it.hasSteps;
export const hasDocuments = ({ fields }: Collection) => fields.some(({ type }) => type === "document");
export const hasTopics = (it: Collection) => hasDocuments(it) || it.fields.some(({ type }) => type === "text");

/** Pages open on the first collection, so things come before people, and the larger before the smaller. */
export function arranged(workspace: Workspace): Workspace {
  const collections = workspace.collections.toSorted(
    (a, b) => Number(ofPeople(a)) - Number(ofPeople(b)) || b.recordCount - a.recordCount,
  );
  return { ...workspace, collections };
}

export const WorkspaceContext = createContext<Workspace | null>(null);

/** Who is looking, and what they may see. The shell has loaded it before any page is drawn. */
export const useWorkspace = () => use(WorkspaceContext) as Workspace;

export function useFields(collection: string): Field[] {
  return useWorkspace().collections.find(({ id }) => id === collection)?.fields ?? [];
}
