import type { ComponentType } from "react";
import { hasTimelines, hasTopics, ofPeople, type Workspace } from "./api/workspace";
import type { IconName } from "./ui/Icon";

export interface Page {
  path: string;
  label: string;
  icon: IconName;
  load: () => Promise<{ default: ComponentType }>;
  /** Whether the navigation lists it. Its URL works either way. */
  shown: (workspace: Workspace) => boolean;
  /** A sentence that offers it on the home page. */
  invitation?: string;
}

function page(
  path: string,
  label: string,
  icon: IconName,
  load: Page["load"],
  shown: Page["shown"],
  invitation?: string,
): Page {
  return { path, label, icon, load, shown, invitation };
}

const always = () => true;
const never = () => false;
const hasRecords = (workspace: Workspace) => workspace.collections.length > 0;

/** In the order of the navigation. */
// biome-ignore format: one line for each page
export const pages = [
  page("/", "Home", "home", () => import("./pages/home"), always),
  page("/browse", "Browse", "grid", () => import("./pages/browse"), hasRecords, "Search the records, or narrow them down step by step."),
  page("/similar", "More like this", "similar", () => import("./pages/similar"), hasRecords, "Pick a record, say what matters, and see why each match fits."),
  page("/people", "People", "people", () => import("./pages/people"), ({ collections }) => collections.some(hasTimelines), "Find people whose lives ran like your client's, and see what they did next."),
  page("/pathways", "Pathways", "route", () => import("./pages/pathways"), ({ collections }) => collections.some(ofPeople), "Describe a client, and get a plan to adjust together and print."),
  page("/graph", "Graph", "graph", () => import("./pages/explorer"), (workspace) => hasRecords(workspace) || workspace.schemes.length > 0, "Follow the links between concepts and records, and find how two are joined."),
  page("/taxonomy", "Taxonomies", "tree", () => import("./pages/schemes"), ({ schemes, viewer }) => schemes.length > 0 || viewer.canEditSchemes, "Tidy a scheme, and see what a change would do before you make it."),
  page("/topics", "Topics", "tag", () => import("./pages/topics"), ({ collections }) => collections.some(hasTopics), "Search the texts, and drill down through the topics found in them."),
  page("/evaluation", "Evaluation", "chart", () => import("./pages/evaluation"), (workspace) => hasRecords(workspace) && workspace.viewer.signedIn, "Find out whether a change helped, and learn better weights."),
  page("/record", "Record", "grid", () => import("./pages/record"), never),
  page("/import", "Import", "upload", () => import("./pages/import"), never),
  page("/api-explorer", "API", "code", () => import("./pages/api"), always, "Try the queries that your own site or script can ask."),
];
