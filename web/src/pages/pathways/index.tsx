import "./pathways.css";
import type { ReactNode } from "react";
import { asTyped, NotStored, type Profile, ProfileForm } from "@/advising/ProfileForm";
import { WithPeople } from "@/advising/WithPeople";
import { profileLine } from "@/advising/words";
import { useQuery } from "@/api/client";
import { type Field, hasTimelines, useWorkspace } from "@/api/workspace";
import { titled } from "@/format";
import { toggled } from "@/lists";
import { Link, links, navigate, setParams, useOptionsParam, useParams } from "@/router";
import { Button, ButtonLink, Checkbox, Loaded, NoSuchRecord, RecordPicker, Removable } from "@/ui";
import { useUnsaved } from "@/unsaved";
import { type Brief, ClientQuery, IntakeQuery, useActions } from "./queries";
import { ActionChoice } from "./Rules";
import { Workbench } from "./Workbench";
import { labelIn } from "./words";

export default function PathwaysPage() {
  const { collections } = useWorkspace();
  const among = [
    ...collections.filter((it) => it.hasSteps),
    ...collections.filter((it) => !it.hasSteps && hasTimelines(it)),
  ];
  return (
    <WithPeople among={among} having="past pathways">
      {({ id, fields }, switcher) => <Intake key={id} collection={id} fields={fields} switcher={switcher} />}
    </WithPeople>
  );
}

interface Props {
  collection: string;
  fields: Field[];
  switcher: ReactNode;
}

function Intake({ collection, fields, switcher }: Props) {
  const to = useParams().get("to");
  return (
    <Loaded query={useQuery(IntakeQuery, { collection }, { shown: false })}>
      {(data) => {
        const asked = fields.filter(({ name }) => data.collection?.diagnosisFields.includes(name));
        const props = { collection, fields: asked, switcher };
        return to ? <OnFile key={to} id={to} {...props} /> : <NewClient {...props} />;
      }}
    </Loaded>
  );
}

function FindClient({ collection }: { collection: string }) {
  return (
    <div className="advising-group">
      <RecordPicker
        collection={collection}
        label="Or open a client on file"
        placeholder="Type a name or a number"
        onPick={({ id }) => navigate(links.pathways(collection, id))}
      />
    </div>
  );
}

interface Typed {
  profile: Profile;
  done?: string[];
  /** Pinned steps and limits say as much about someone as their answers do, so they stay out of the URL too. */
  brief: Brief;
}

const NOBODY: Typed = { profile: {}, brief: {} };

function NewClient({ collection, fields, switcher }: Props) {
  const [typed, setTyped] = useUnsaved(`pathways/${collection}`, NOBODY);
  const { profile, done, brief } = typed;
  const actions = useActions(collection);
  function setDone(id: string, on: boolean) {
    const rules = { ...brief, require: toggled(brief.require, id, false), swap: undefined };
    setTyped({ ...typed, done: toggled(done, id, on), brief: rules });
  }
  return (
    <Workbench
      {...{ switcher, fields, actions, brief }}
      lede={
        Object.keys(profile).length || done
          ? "Drawn from what people in a similar position went on to do. Adjust it together."
          : "This is what most clients do. Answer the questions about yours, and the plan follows."
      }
      client={{ collection, diagnosis: asTyped(profile), done }}
      setBrief={(changed) => setTyped({ ...typed, brief: changed })}
    >
      <div className="row spread">
        <h2 className="advising-heading">About the client</h2>
        <Button compact variant="quiet" icon="undo" onClick={() => setTyped(NOBODY)}>
          Clear
        </Button>
      </div>
      <NotStored />
      <ProfileForm
        {...{ collection, fields, profile }}
        onChange={(changed) => setTyped({ ...typed, profile: changed })}
      />
      <div className="advising-group stack tight">
        <ActionChoice
          label="Steps already taken, in order"
          actions={actions.filter(({ id }) => !done?.includes(id))}
          value=""
          onChange={(id) => setDone(id, true)}
        />
        <div className="row tight">
          {done?.map((id) => (
            <Removable key={id} onRemove={() => setDone(id, false)}>
              {labelIn(actions, id)}
            </Removable>
          ))}
        </div>
      </div>
      <FindClient collection={collection} />
    </Workbench>
  );
}

function OnFile({ collection, id, fields, switcher }: Props & { id: string }) {
  const [brief, setBrief] = useOptionsParam<Brief>("brief");
  const afresh = useParams().has("afresh");
  const actions = useActions(collection);
  return (
    <Loaded query={useQuery(ClientQuery, { collection, id })}>
      {({ collection: found }) => {
        if (!found?.record) return <NoSuchRecord collection={collection} id={id} />;
        const { record, pastPathway } = found;
        return (
          <Workbench
            {...{ switcher, fields, actions, brief, setBrief }}
            name={record.title}
            lede="Drawn from what people in a similar position went on to do. Adjust it together."
            client={{ collection, to: id, done: afresh ? [] : undefined }}
          >
            <h2 className="advising-heading">About the client</h2>
            <p className="small">
              {profileLine(record.values.filter(({ field }) => fields.some(({ name }) => name === field)))}
            </p>
            <Link to={links.record(collection, id)}>Full record</Link>
            {pastPathway.steps.length > 0 && (
              <div className="advising-group stack tight">
                <strong className="small">Steps already taken</strong>
                <ol className="pathways-done small">
                  {pastPathway.steps.map(({ position, action }) => (
                    <li key={position}>{titled(action.label)}</li>
                  ))}
                </ol>
                <Checkbox
                  label="Ignore these, and plan afresh"
                  checked={afresh}
                  onChange={({ target }) => setParams({ afresh: target.checked ? 1 : null })}
                />
              </div>
            )}
            <div className="advising-group">
              <ButtonLink icon="plus" to={links.pathways(collection)}>
                Plan for a new client
              </ButtonLink>
            </div>
            <FindClient collection={collection} />
          </Workbench>
        );
      }}
    </Loaded>
  );
}
