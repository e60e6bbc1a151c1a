import { useState } from "react";
import { useQuery } from "@/api/client";
import { download } from "@/api/http";
import { useFields } from "@/api/workspace";
import { Facets } from "@/filters/Facets";
import { FilterChips } from "@/filters/FilterChips";
import { setWhere, useWhere } from "@/filters/where";
import { count, percent, titled } from "@/format";
import { setParams, useParams } from "@/router";
import { Button, Dialog, Empty, Loaded, RecordCard, ScoreBar, Tabs, toastError } from "@/ui";
import { PlaceView } from "./PlaceView";
import { type Match, MatchesQuery, type PlottedRecord } from "./queries";
import { TimeView } from "./TimeView";
import { type Ranking, stepTo } from "./view";
import { Why } from "./Why";

const PAGE = 20;
const MOST = 200;

/** One request at a time: a moving slider redraws as fast as answers come, and always ends on its last position. */
export function useMatches(collection: string, to: string, ranking: Ranking) {
  const where = useWhere();
  const first = Number(useParams().get("first") ?? PAGE);
  const wanted = { ...ranking, collection, to, where: where.length ? where : undefined, first };
  const [asked, setAsked] = useState(wanted);
  const weightless = asked.weights?.every(({ weight }) => !weight) ?? false;
  const query = useQuery(MatchesQuery, asked, { enabled: !weightless });
  if (!query.isFetching && JSON.stringify(asked) !== JSON.stringify(wanted)) setAsked(wanted);
  return { query, asked, weightless };
}

export function Results({ subject, matches }: { subject: PlottedRecord; matches: ReturnType<typeof useMatches> }) {
  const { query, asked, weightless } = matches;
  const { collection } = subject;
  const params = useParams();
  const where = useWhere();
  const [filtering, setFiltering] = useState(false);
  const plots = useFields(collection).filter(({ type }) => type === "period" || type === "place");
  const plot = plots.find(({ name }) => name === params.get("by"));
  const tabs = plots.map(({ name, type }) => {
    const alone = plots.filter((each) => each.type === type).length === 1;
    return {
      id: name,
      label: alone ? (type === "period" ? "In time" : "By place") : `By ${titled(name).toLowerCase()}`,
    };
  });
  const nodes = query.data?.similar.nodes ?? [];
  const why = params.get("why");

  function view() {
    if (!nodes.length) return <Empty title="Nothing else fits">Remove a filter to see more matches.</Empty>;
    if (!plot)
      return (
        <div className="cards">
          {nodes.map((match) => (
            <MatchCard key={match.id} match={match} />
          ))}
        </div>
      );
    const Plot = plot.type === "period" ? TimeView : PlaceView;
    return <Plot field={plot.name} subject={subject} matches={nodes} />;
  }

  const tools = (
    <>
      <Button compact variant="quiet" icon="filter" onClick={() => setFiltering(true)}>
        Filter
      </Button>
      <Button
        compact
        variant="quiet"
        icon="check"
        disabled={!nodes.length}
        title="Keep only these matches, then rank them in other ways"
        onClick={() => setWhere([...where.filter(({ ids }) => !ids), { ids: nodes.map(({ id }) => id) }])}
      >
        Narrow to these
      </Button>
      <Button
        compact
        variant="quiet"
        icon="download"
        disabled={!nodes.length}
        onClick={() => download("matches.csv", "/api/matches/similar.csv", asked).catch(toastError)}
      >
        Download CSV
      </Button>
    </>
  );
  return (
    <section aria-busy={query.isFetching}>
      <h2 className="visually-hidden">Matches</h2>

      <Tabs
        label="Ways to see the matches"
        tabs={[{ id: "", label: "Closest first" }, ...tabs]}
        tools={tools}
        value={plot?.name ?? ""}
        onChange={(by) => setParams({ by })}
      >
        <div className="stack">
          {where.length > 0 && (
            <div className="row">
              <FilterChips collection={collection} />
            </div>
          )}
          {weightless ? (
            <Empty icon="similar" title="Nothing matters yet">
              Turn up at least one slider.
            </Empty>
          ) : (
            <Loaded query={query}>{view}</Loaded>
          )}
          {!weightless && query.data?.similar.pageInfo.hasNextPage && asked.first < MOST && (
            <div className="cards-row">
              <Button onClick={() => setParams({ first: asked.first + PAGE }, { replace: true })}>
                Show more matches
              </Button>
            </div>
          )}
        </div>
      </Tabs>
      {why && <Why asked={asked} id={why} />}
      {filtering && (
        <Dialog
          title="Only show matches with…"
          onClose={() => setFiltering(false)}
          onSubmit={() => setFiltering(false)}
          actions={
            <Button type="submit" variant="primary">
              Done
            </Button>
          }
        >
          <div className="row">
            <FilterChips collection={collection} />
          </div>
          <Facets collection={collection} />
        </Dialog>
      )}
    </section>
  );
}

function MatchCard({ match: { id, record, score, fields, duplicateCount } }: { match: Match }) {
  return (
    <RecordCard record={record} to={stepTo(id)}>
      <div className="stack tight">
        <div className="row spread">
          <span className="small muted">
            <strong className="similar-score">{percent(score)}</strong> alike
          </span>
          <Button compact label={`Why? ${record.title}`} onClick={() => setParams({ why: id })}>
            Why?
          </Button>
        </div>
        <ScoreBar collection={record.collection} fields={fields} />
        {duplicateCount > 0 && <span className="small muted">and {count(duplicateCount, "near-duplicate")}</span>}
      </div>
    </RecordCard>
  );
}
