import "./record.css";
import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { type Collection, useWorkspace } from "@/api/workspace";
import { percent, titled } from "@/format";
import { Link, links, useParams } from "@/router";
import {
  Button,
  ButtonLink,
  CaptionFields,
  caption,
  Icon,
  Loaded,
  NoSuchRecord,
  PageHeader,
  Plate,
  RecordCard,
  ScoreBar,
  WithCollection,
} from "@/ui";
import { RecordTopics } from "../topics/RecordTopics";
import { SeeAlso } from "../topics/SeeAlso";
import { DeleteRecord } from "./DeleteRecord";
import { EditDialog } from "./EditDialog";
import { type EntryProps, Facts } from "./Facts";
import { Life } from "./Life";
import { RecordQuery } from "./query";
import { Text } from "./Text";

const NearestQuery = graphql(
  `
  query Nearest($collection: ID!, $id: ID!) {
    similar(collection: $collection, to: $id, first: 5) { nodes { score record { ...Caption } fields { field contribution } } }
  }
`,
  [CaptionFields],
);

export default function RecordPage() {
  const id = useParams().get("id") ?? "";
  return <WithCollection>{(collection) => <Lookup key={id} collection={collection} id={id} />}</WithCollection>;
}

function Lookup({ collection, id }: { collection: Collection; id: string }) {
  return (
    <Loaded query={useQuery(RecordQuery, { collection: collection.id, id }, { keep: false })}>
      {({ collection: found }) =>
        found?.record ? (
          <Entry
            collection={collection}
            record={found.record}
            columns={found.columns.filter((column) => column !== found.idColumn)}
            titleColumn={found.titleColumn}
          />
        ) : (
          <NoSuchRecord collection={collection.id} id={id} />
        )
      }
    </Loaded>
  );
}

function Entry({ collection, record, columns, titleColumn }: EntryProps) {
  const { viewer } = useWorkspace();
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const close = () => setDialog(undefined);

  return (
    <>
      <PageHeader
        eyebrow={
          <>
            <Link to={links.browse(collection.id)}>{titled(collection.id)}</Link> · {record.id}
          </>
        }
        title={record.title}
        actions={
          <>
            <ButtonLink variant="primary" icon="similar" to={links.similar(collection.id, record.id)}>
              More like this
            </ButtonLink>
            {viewer.editableCollections.includes(collection.id) && (
              <>
                <Button icon="edit" onClick={() => setDialog("edit")}>
                  Edit
                </Button>
                <Button variant="quiet" icon="trash" label="Delete this record" onClick={() => setDialog("delete")} />
              </>
            )}
          </>
        }
      >
        {caption(record)}
      </PageHeader>
      <div className="record-entry">
        <Plate record={record} />
        <div className="stack tight">
          <Facts {...{ collection, record, columns, titleColumn }} />
          <div className="row">
            <ButtonLink variant="quiet" icon="graph" to={links.node(`Record:${collection.id}/${record.id}`)}>
              See its links
            </ButtonLink>
            {record.link && (
              <a className="button quiet" href={record.link} target="_blank" rel="noreferrer">
                <Icon name="external" />
                Open its source page
              </a>
            )}
          </div>
        </div>
      </div>
      <Text record={record} />
      <Life collection={collection} id={record.id} />
      <RecordTopics collection={collection} id={record.id} />
      <Nearest collection={collection.id} id={record.id} />
      <SeeAlso key={collection.id} collection={collection.id} record={record} />
      {dialog === "edit" && <EditDialog {...{ record, columns }} onClose={close} />}
      {dialog === "delete" && <DeleteRecord record={record} onClose={close} />}
    </>
  );
}

function Nearest({ collection, id }: { collection: string; id: string }) {
  const matches = useQuery(NearestQuery, { collection, id }).data?.similar.nodes;
  if (!matches?.length) return null;
  return (
    <section className="stack">
      <h2>Most like it</h2>
      <div className="cards strip">
        {matches.map(({ record, score, fields }) => (
          <RecordCard key={record.id} record={record}>
            <div className="stack tight small muted">
              {percent(score)} alike
              <ScoreBar collection={collection} fields={fields} />
            </div>
          </RecordCard>
        ))}
      </div>
    </section>
  );
}
