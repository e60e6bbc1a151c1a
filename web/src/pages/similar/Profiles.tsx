import { useState } from "react";
import { graphql, useMutation, useQuery } from "@/api/client";
import { useWorkspace } from "@/api/workspace";
import { Button, FormDialog, Input, Options, Select, toast } from "@/ui";
import type { RankingProps } from "./Controls";
import { type Ranking, weightsOf } from "./view";

const ProfilesQuery = graphql(`
  query Profiles($collection: ID!) {
    collection(id: $collection) {
      profiles {
        id
        options {
          weights { field weight }
          missing measure rarity varyBy atMost fold
          costs { broader narrower related mapping depthScaling density sharedChild walkMappings }
          tuning { field scale curve queryShare byWord }
        }
      }
    }
  }
`);

const Save = graphql(`
  mutation SaveProfile(
    $collection: ID!, $id: ID!, $weights: [Weight!], $missing: Missing, $costs: TraversalCosts, $measure: Measure,
    $rarity: Boolean, $varyBy: String, $atMost: Int, $fold: Float, $tuning: [TuningInput!]
  ) {
    saveProfile(
      collection: $collection, id: $id, weights: $weights, missing: $missing, costs: $costs, measure: $measure,
      rarity: $rarity, varyBy: $varyBy, atMost: $atMost, fold: $fold, tuning: $tuning
    ) { id }
  }
`);

const Delete = graphql(`
  mutation DeleteProfile($collection: ID!, $id: ID!) { deleteProfile(collection: $collection, id: $id) }
`);

const given = (options: object): Ranking =>
  Object.fromEntries(
    Object.entries(options)
      .filter(([, value]) => value != null)
      .sort(([a], [b]) => a.localeCompare(b)),
  );

export function Profiles({ collection, ranking, setRanking }: RankingProps) {
  const mayEdit = useWorkspace().viewer.editableCollections.includes(collection.id);
  const stored = useQuery(ProfilesQuery, { collection: collection.id }, { shown: false }).data?.collection?.profiles;
  const profiles = new Map(stored?.map(({ id, options }) => [id, given(options)]));
  const [name, setName] = useState<string>();
  const [doomed, setDoomed] = useState<string>();
  const [chosen, setChosen] = useState("");
  const save = useMutation(Save);
  const whole = (each: Ranking) => given({ ...each, weights: weightsOf(each, collection.fields) });
  const fitting = [...profiles].filter(([, each]) => JSON.stringify(whole(each)) === JSON.stringify(whole(ranking)));
  const current = fitting.find(([id]) => id === chosen) ?? fitting[0];
  const close = () => setName(undefined);

  function submit(id: string) {
    save.mutate(
      { ...whole(ranking), collection: collection.id, id },
      {
        onSuccess() {
          close();
          setChosen(id);
          toast(`Saved the profile “${id}”.`);
        },
      },
    );
  }

  if (!mayEdit && !profiles.size) return null;
  return (
    <div className="similar-group stack tight">
      {profiles.size > 0 && (
        <Select
          label="Saved profile"
          value={current?.[0] ?? ""}
          onChange={({ target }) => {
            setChosen(target.value);
            setRanking(profiles.get(target.value) ?? {});
          }}
        >
          <option value="">None</option>
          <Options of={[...profiles.keys()]} name={String} />
        </Select>
      )}
      {mayEdit && (
        <Button icon="save" onClick={() => setName("")}>
          Save as a profile
        </Button>
      )}
      {mayEdit && current && (
        <Button variant="quiet" icon="trash" onClick={() => setDoomed(current[0])}>
          Delete this profile
        </Button>
      )}
      {doomed && <DeleteProfile collection={collection.id} id={doomed} onClose={() => setDoomed(undefined)} />}
      {name !== undefined && (
        <FormDialog
          title="Save as a profile"
          onClose={close}
          onSubmit={() => submit(name.trim())}
          action={profiles.has(name.trim()) ? "Replace" : "Save"}
          job={save}
        >
          <Input
            label="Name"
            hint="Colleagues, and your own site, can then rank in this way by name."
            required
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </FormDialog>
      )}
    </div>
  );
}

function DeleteProfile({ collection, id, onClose }: { collection: string; id: string; onClose: () => void }) {
  const remove = useMutation(Delete);
  return (
    <FormDialog
      title={`Delete the profile “${id}”?`}
      onClose={onClose}
      onSubmit={() => remove.mutate({ collection, id }, { onSuccess: onClose })}
      danger
      action="Delete the profile"
      job={remove}
    >
      <p>Any site or script that asks for it by name will get an error. Your sliders stay as they are.</p>
    </FormDialog>
  );
}
