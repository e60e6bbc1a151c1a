import "./topics.css";
import { useQuery } from "@/api/client";
import { type Collection, hasDocuments, hasTopics, useWorkspace } from "@/api/workspace";
import { count, titled } from "@/format";
import { toggled } from "@/lists";
import { Link, links, setParams, useParams, useTab } from "@/router";
import {
  Aside,
  ButtonLink,
  CollectionSwitch,
  Empty,
  Icon,
  Loaded,
  PageHeader,
  SearchBox,
  Select,
  Tabs,
  useSearch,
  WithCollection,
} from "@/ui";
import { ClusterMap } from "./ClusterMap";
import { Gaps } from "./Gaps";
import { Narrowing } from "./Narrowing";
import { Results } from "./Results";
import { narrowed, type Search, TopicsQuery, topicLink } from "./view";

const SUGGESTED = 8;
const TABS = [
  { id: "results", label: "Results" },
  { id: "map", label: "Map of topics" },
  { id: "gaps", label: "Not in a scheme" },
] as const;

export default function TopicsPage() {
  const { collections } = useWorkspace();
  const wordiest = collections.find(hasDocuments) ?? collections.find(hasTopics);
  const page = (it: Collection) => (hasTopics(it) ? <Topics key={it.id} collection={it} /> : <NoText id={it.id} />);
  return !useParams().has("collection") && wordiest ? page(wordiest) : <WithCollection>{page}</WithCollection>;
}

function NoText({ id }: { id: string }) {
  return (
    <>
      <PageHeader eyebrow="Topics" title={titled(id)} actions={<CollectionSwitch value={id} />} graphql={false} />
      <Empty
        icon="tag"
        title="These records have no text to find topics in"
        action={<ButtonLink to={links.browse(id)}>Browse them instead</ButtonLink>}
      >
        Choose another collection, or import a folder of documents or a table of descriptions.
      </Empty>
    </>
  );
}

function Topics({ collection }: { collection: Collection }) {
  const { id, description } = collection;
  const params = useParams();

  const search: Search = {
    collection: id,
    search: useSearch(),
    selected: params.getAll("topic"),
    licences: params.getAll("licence"),
    formats: params.getAll("format"),
  };
  const query = useQuery(TopicsQuery, search);
  const topics = query.error ? undefined : query.data?.topics;
  const tabs = useWorkspace().schemes.length ? TABS : TABS.slice(0, -1);
  const tab = useTab(tabs);
  const order = params.get("order") === "desirability" ? "DESIRABILITY" : "RELEVANCE";
  const graded = hasDocuments(collection) || !!topics?.licences.some(({ label }) => label !== "unknown");
  return (
    <>
      <PageHeader eyebrow="Topics" title={titled(id)} actions={<CollectionSwitch value={id} />}>
        {description}
      </PageHeader>
      <div className="with-sidebar">
        <Aside label="Related topics and filters">{topics && <Narrowing {...{ topics, search }} />}</Aside>
        <section className="stack topics-main" aria-busy={query.isFetching}>
          <h2 className="visually-hidden">Search</h2>
          <SearchBox label="Search the texts" placeholder="What are you looking for?" />
          {!!topics?.suggested.length && (
            <nav className="row tight" aria-label="Suggested topics">
              <span className="small muted">{search.search ? "You might try" : "Main topics"}</span>
              {topics.suggested.slice(0, SUGGESTED).map(({ text }) => (
                <Link key={text} className="chip" to={narrowed({ topic: text, search: null })}>
                  {text}
                </Link>
              ))}
            </nav>
          )}
          <Tabs label="Views" tabs={tabs} value={tab} onChange={(tab) => setParams({ tab })}>
            {tab === "gaps" ? (
              <Gaps collection={collection} />
            ) : (
              <div className="stack">
                <div className="row spread">
                  <div className="row">
                    <span className="muted" role="status">
                      {topics && count(topics.documents.totalCount, "record")}
                    </span>
                    <Chosen name="topic" values={search.selected} />
                    <Chosen name="licence" values={search.licences} />
                    <Chosen name="format" values={search.formats} />
                  </div>
                  {tab === "results" && (graded || order === "DESIRABILITY") && (
                    <Select
                      label="Order"
                      hideLabel
                      value={order.toLowerCase()}
                      onChange={({ target }) => setParams({ order: target.value, pages: null })}
                    >
                      <option value="relevance">Most relevant first</option>
                      <option value="desirability">Most desirable for reuse first</option>
                    </Select>
                  )}
                </div>
                <Loaded query={query}>
                  {({ topics }) =>
                    !topics.documents.totalCount ? (
                      <Empty title="No record fits" action={<ButtonLink to={topicLink(id)}>Start again</ButtonLink>}>
                        Try other words, or remove a topic or a filter.
                      </Empty>
                    ) : tab === "map" ? (
                      <ClusterMap search={search} />
                    ) : (
                      <Results {...{ search, order }} />
                    )
                  }
                </Loaded>
              </div>
            )}
          </Tabs>
        </section>
      </div>
    </>
  );
}

function Chosen({ name, values }: { name: string; values: string[] }) {
  return values.map((value) => (
    <Link
      key={value}
      className="chip accent"
      aria-label={`Remove the ${name} ${value}`}
      to={narrowed({ [name]: toggled(values, value, false) })}
    >
      {value}
      <Icon name="close" />
    </Link>
  ));
}
