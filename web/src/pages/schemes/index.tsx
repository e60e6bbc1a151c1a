import "./schemes.css";
import { type ReactNode, useState } from "react";
import { useQuery } from "@/api/client";
import { useWorkspace } from "@/api/workspace";
import { count, titled } from "@/format";
import { links, navigate, setParams, useParams, useTab } from "@/router";
import { Button, ButtonLink, Empty, Icon, Loaded, Notice, PageHeader, SchemeChoice, Tabs } from "@/ui";
import { askToSignIn } from "@/ui/SignIn";
import { Concepts } from "./Concepts";
import { type Scheme, SchemeQuery, useCurator } from "./concept";
import { Download } from "./Download";
import { History } from "./History";
import { NewScheme } from "./NewScheme";
import { Quality } from "./Quality";
import { Reviewing } from "./Review";
import { Settings } from "./Settings";
import { Terms } from "./Terms";

const TABS = [
  { id: "concepts", label: "Concepts" },
  { id: "quality", label: "Quality" },
  { id: "terms", label: "Unmatched terms" },
  { id: "history", label: "History" },
  { id: "settings", label: "Settings" },
] as const;

const titleOf = ({ id, title }: { id: string; title: string }) => (title === id ? titled(id) : title);

export default function SchemesPage() {
  const { schemes } = useWorkspace();
  const curator = useCurator();
  const [dialog, setDialog] = useState<"new" | "download">();
  const asked = useParams().get("scheme");
  const listed = asked
    ? schemes.find(({ id }) => id === asked)
    : schemes.toSorted((a, b) => b.conceptCount - a.conceptCount)[0];
  const query = useQuery(SchemeQuery, { scheme: listed?.id ?? "" }, { enabled: !!listed, keep: false });
  const close = () => setDialog(undefined);

  const actions = (
    <>
      <SchemeChoice
        ids={schemes.map(({ id }) => id)}
        value={listed?.id ?? ""}
        onChange={(id) => navigate(links.concept(id))}
      />
      {listed && (
        <Button variant="quiet" icon="download" onClick={() => setDialog("download")}>
          Download
        </Button>
      )}
      {curator && (
        <Button variant="quiet" icon="plus" onClick={() => setDialog("new")}>
          New scheme
        </Button>
      )}
    </>
  );
  return (
    <Reviewing>
      <div className="schemes">
        <PageHeader
          title={listed ? titleOf(listed) : "Taxonomies"}
          eyebrow={listed && `Taxonomy · ${count(listed.conceptCount, "concept")}`}
          actions={!listed && actions}
        />
        {listed ? (
          <Loaded query={query}>
            {({ scheme }) => scheme && <Editor key={scheme.id} scheme={scheme} actions={actions} />}
          </Loaded>
        ) : (
          <Empty
            icon="tree"
            title={asked ? "There is no such scheme that you can see" : "There are no schemes yet"}
            action={<ButtonLink to="/">Go to the home page</ButtonLink>}
          >
            Import a SKOS file or a spreadsheet there, or sign in to see what is not public.
          </Empty>
        )}
      </div>
      {dialog === "new" && <NewScheme onClose={close} />}
      {dialog === "download" && listed && <Download scheme={listed.id} onClose={close} />}
    </Reviewing>
  );
}

function Editor({ scheme, actions }: { scheme: Scheme; actions: ReactNode }) {
  const { viewer } = useWorkspace();
  const tab = useTab(TABS);
  return (
    <div className="stack">
      {!viewer.canEditSchemes && (
        <Notice>
          <div className="row">
            <p className="schemes-read-only">
              <Icon name="lock" /> Only a curator can make changes. Ask whoever runs Kinpath for a token:{" "}
              <code>kinpath token create NAME --role curator</code>
            </p>
            <Button compact onClick={askToSignIn}>
              Sign in as a curator
            </Button>
          </div>
        </Notice>
      )}

      <Tabs
        tools={actions}
        label="This scheme"
        tabs={TABS}
        value={tab}
        onChange={(tab) => setParams({ tab, of: null })}
      >
        {tab === "concepts" && <Concepts scheme={scheme} />}
        {tab === "quality" && <Quality scheme={scheme.id} />}
        {tab === "terms" && <Terms scheme={scheme.id} />}
        {tab === "history" && <History scheme={scheme.id} />}
        {tab === "settings" && <Settings key={JSON.stringify(scheme)} scheme={scheme} />}
      </Tabs>
    </div>
  );
}
