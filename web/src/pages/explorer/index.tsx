import "./explorer.css";
import type { Core } from "cytoscape";
import { useRef, useState } from "react";
import { useQuery } from "@/api/client";
import { saveFile } from "@/api/http";
import { useWorkspace } from "@/api/workspace";
import { setParams, useParams } from "@/router";
import { Button, ButtonLink, Empty, Loaded, Loading, Notice, Options, PageHeader, Select, toastError } from "@/ui";
import { askToSignIn } from "@/ui/SignIn";
import { png } from "./drawing";
import { Picture } from "./graph";
import { LAYOUTS, type Layout } from "./layouts";
import { NodePicker } from "./NodePicker";
import { Overview } from "./Overview";
import { pinsOf, type Step, stepsOf, take, useSteps } from "./steps";
import { Trail } from "./Trail";
import { SaveDialog, ShareDialog, saveGraphML } from "./views";
import { Workbench } from "./Workbench";

export default function ExplorerPage() {
  const steps = stepsOf(useParams());
  return steps.length ? <Explorer steps={steps} /> : <Overview />;
}

function Explorer({ steps }: { steps: Step[] }) {
  const params = useParams();
  const { signedIn } = useWorkspace().viewer;
  const core = useRef<Core>(null);
  const [dialog, setDialog] = useState<"save" | "share">();
  const { taken, ids, waiting } = useSteps(steps);
  const picture = useQuery(Picture, { nodes: ids }, { enabled: !waiting && ids.length > 0 });
  const view = taken[0]?.outcome?.view;
  const asked = params.get("layout") ?? view?.layout ?? "";
  const layout = Object.hasOwn(LAYOUTS, asked) ? (asked as Layout) : "natural";
  const pins = pinsOf(params, view);
  const blank = !ids.length;
  const close = () => setDialog(undefined);
  const savePng = () => core.current && png(core.current).then((image) => saveFile("graph.png", image), toastError);

  return (
    <div className="explorer">
      <PageHeader
        title={view?.title ?? "Graph"}
        actions={
          <ButtonLink variant="quiet" icon="left" to="/graph">
            Start again
          </ButtonLink>
        }
      />
      <div className="stack explorer-body" aria-busy={waiting || picture.isFetching}>
        <div className="row explorer-tools">
          <NodePicker
            label="Add to the picture"
            hideLabel
            placeholder="Add by name"
            onPick={({ id }) => take(["add", id], id)}
          />
          <Select
            label="Layout"
            hideLabel
            value={layout}
            onChange={(event) => setParams({ layout: event.target.value })}
          >
            <Options of={LAYOUTS} />
          </Select>
          <div className="row">
            <Button icon="download" disabled={blank} onClick={savePng}>
              PNG
            </Button>
            <Button icon="download" disabled={blank} onClick={() => saveGraphML(ids).catch(toastError)}>
              GraphML
            </Button>
            <Button disabled={blank} onClick={() => setDialog("share")}>
              Share
            </Button>
            <Button
              variant="primary"
              icon="save"
              disabled={blank}
              onClick={signedIn ? () => setDialog("save") : askToSignIn}
            >
              {signedIn ? "Save" : "Sign in to save"}
            </Button>
          </div>
        </div>
        <Trail taken={taken} />
        {picture.data?.subgraph.truncated && (
          <Notice tone="warning">There are too many links to draw them all. Undo a step to see fewer.</Notice>
        )}
        {blank && waiting && <Loading />}
        {blank && !waiting && (
          <Empty icon="graph" title="The picture is empty">
            Add a concept or a record above, or undo a step.
          </Empty>
        )}
        {!blank && (
          <Loaded query={picture}>
            {({ subgraph }) => <Workbench graph={subgraph} first={ids[0]} {...{ core, taken, layout, pins }} />}
          </Loaded>
        )}
      </div>
      {dialog === "save" && <SaveDialog nodes={ids} {...{ pins, layout, view }} onClose={close} />}
      {dialog === "share" && <ShareDialog onClose={close} />}
    </div>
  );
}
