import "./similar.css";
import { useQuery } from "@/api/client";
import type { Collection } from "@/api/workspace";
import { titled } from "@/format";
import { Link, links, navigate, useOptionsParam, useParams } from "@/router";
import {
  Aside,
  CollectionSwitch,
  caption,
  Loaded,
  NoSuchRecord,
  PageHeader,
  Plate,
  RecordPicker,
  Samples,
  WithCollection,
} from "@/ui";
import { Controls } from "./Controls";
import { Profiles } from "./Profiles";
import { SubjectQuery } from "./queries";
import { Results, useMatches } from "./Results";
import { Trail } from "./Trail";
import type { Ranking } from "./view";

export default function SimilarPage() {
  const to = useParams().get("to");
  return (
    <WithCollection>
      {(collection) =>
        to ? <Similar key={collection.id} collection={collection} to={to} /> : <Start collection={collection.id} />
      }
    </WithCollection>
  );
}

function Start({ collection }: { collection: string }) {
  return (
    <>
      <PageHeader eyebrow={titled(collection)} title="More like this" actions={<CollectionSwitch value={collection} />}>
        Choose a record to start from. You can then say what matters, and step from match to match.
      </PageHeader>
      <div className="stack loose">
        <div className="similar-search">
          <RecordPicker
            collection={collection}
            label="Find a record"
            onPick={({ id }) => navigate(links.similar(collection, id))}
          />
        </div>
        <section className="stack">
          <h2>Or try one of these</h2>
          <Samples collection={collection} />
        </section>
      </div>
    </>
  );
}

function Similar({ collection, to }: { collection: Collection; to: string }) {
  const [ranking, setRanking] = useOptionsParam<Ranking>("ranking");
  const matches = useMatches(collection.id, to, ranking);
  return (
    <Loaded query={useQuery(SubjectQuery, { collection: collection.id, to })}>
      {(data) => {
        const subject = data.collection?.record;
        if (!subject) return <NoSuchRecord collection={collection.id} id={to} />;
        return (
          <>
            <Trail collection={collection.id} title={subject.title} />
            <div className="similar-head">
              <Plate record={subject} />
              <PageHeader eyebrow="More like this" title={subject.title}>
                {caption(subject)} · <Link to={links.record(collection.id, subject.id)}>Full record</Link>
              </PageHeader>
            </div>
            <div className="with-sidebar">
              <Aside label="Choose what matters">
                <Controls filled={subject.filled} {...{ collection, ranking, setRanking }} />
                <Profiles {...{ collection, ranking, setRanking }} />
              </Aside>
              <Results {...{ subject, matches }} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
