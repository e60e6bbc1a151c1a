import "./evaluation.css";
import type { ComponentType } from "react";
import { type Collection, useWorkspace } from "@/api/workspace";
import { titled } from "@/format";
import { setParams, useParams, useTab } from "@/router";
import { CollectionSwitch, Loaded, NotAllowed, PageHeader, SchemeChoice, Tabs, WithCollection } from "@/ui";
import { Reviewing } from "../schemes/Review";
import { Agreement } from "./Agreement";
import { Compare } from "./Compare";
import { Judge } from "./Judge";
import { Learn } from "./Learn";
import { Measure } from "./Measure";
import { PendingEdit } from "./PendingEdit";
import { Ratings } from "./Ratings";
import { Study } from "./Study";
import { useChoices, useSetup } from "./setup";

type View = ComponentType<{ collection: Collection }>;

/** A tab with a `View` is about a collection. */
const TABS: { id: string; label: string; View?: View }[] = [
  { id: "compare", label: "Did my change help?", View: Compare },
  { id: "measure", label: "Measure", View: Measure },
  { id: "judge", label: "Judge", View: Judge },
  { id: "agreement", label: "Agreement", View: Agreement },
  { id: "learn", label: "Learn weights", View: Learn },
  { id: "ratings", label: "Closeness of concepts" },
  { id: "study", label: "User study" },
];

export default function EvaluationPage() {
  const { viewer, collections, schemes } = useWorkspace();
  const params = useParams();
  const [{ edit }] = useSetup();
  const tabs = TABS.filter(({ id }) => id !== "ratings" || schemes.length);
  const tab = useTab(tabs);
  const View = tabs.find(({ id }) => id === tab)?.View;
  const collection = View && (params.get("collection") ?? collections[0]?.id);
  const ids = schemes.toSorted((a, b) => b.conceptCount - a.conceptCount).map(({ id }) => id);
  const scheme = tab === "ratings" ? (params.get("scheme") ?? edit?.scheme ?? ids[0]) : undefined;
  const choice = collection ? (
    <CollectionSwitch value={collection} />
  ) : (
    scheme && <SchemeChoice ids={ids} value={scheme} onChange={(scheme) => setParams({ scheme })} />
  );
  const title = collection ?? (schemes.find(({ id }) => id === scheme)?.title || "Measure what works");
  return (
    <Reviewing testable={false}>
      <PageHeader
        eyebrow="Evaluation"
        graphql={tab !== "study" && viewer.signedIn}
        title={titled(title)}
        actions={choice}
      />
      {viewer.signedIn ? (
        <Tabs label="Evaluation" tabs={tabs} value={tab} onChange={(tab) => setParams({ tab, run: null })}>
          <div className="stack">
            {(tab === "compare" || scheme === edit?.scheme) && <PendingEdit />}
            {View && <WithCollection>{(it) => <Granted key={it.id} collection={it} View={View} />}</WithCollection>}
            {scheme && <Ratings key={scheme + !edit} scheme={scheme} />}
            {tab === "study" && <Study />}
          </div>
        </Tabs>
      ) : (
        <NotAllowed>Judgements are not public. Sign in with a token that opens the collection.</NotAllowed>
      )}
    </Reviewing>
  );
}

function Granted({ collection, View }: { collection: Collection; View: View }) {
  return <Loaded query={useChoices(collection.id)}>{() => <View collection={collection} />}</Loaded>;
}
