/** What the topics page asks, and the URLs that lead around it. */
import { graphql, type ResultOf } from "@/api/client";
import { href, hrefWith, type Params } from "@/router";
import { CaptionFields } from "@/ui";

export const HitFields = graphql(
  `
  fragment Hit on DocumentHit {
    id
    record { ...Caption }
    snippetParts { text matched }
    desirability { value openness access relevance licence format }
  }
`,
  [CaptionFields],
);

export const TopicsQuery = graphql(`
  query Topics($collection: ID!, $search: String, $selected: [String!], $licences: [String!], $formats: [String!]) {
    topics(collection: $collection, search: $search, selected: $selected, licences: $licences, formats: $formats) {
      documents { totalCount }
      suggested { text }
      related { text count }
      licences { label count }
      formats { label count }
    }
  }
`);

export type Hit = ResultOf<typeof HitFields>;
export type Topics = ResultOf<typeof TopicsQuery>["topics"];

export interface Search {
  collection: string;
  search?: string;
  selected: string[];
  licences: string[];
  formats: string[];
}

export const topicLink = (collection: string, topic?: string) => href("/topics", { collection, topic });

/** This view with other results, from their first page. */
export const narrowed = (params: Params) => hrefWith({ ...params, pages: null });
