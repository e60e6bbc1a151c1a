import { useState } from "react";
import { navigate } from "@/router";
import { Button, Checkbox, Input, Options, Panel, Select, TextArea } from "@/ui";
import { type Scheme, useCurator } from "./concept";
import { COST, costOf, useValues } from "./form";
import type { Edit } from "./proposals";
import { usePropose } from "./Review";

const ORDERS = {
  label: "By name",
  notation: "By code",
  outline: "By code, as an outline (4.2, 4.11)",
  shic: "By code, as decimals (4.11, 4.2)",
};
const COSTS = {
  broader: "A step up",
  narrower: "A step down",
  related: "A step to a related concept",
  mapping: "A step to another scheme",
  sharedChild: "Turning at a shared child",
};
const SWITCHES = {
  depthScaling: "Steps cost less deeper in the tree",
  density: "Steps cost more in crowded branches",
  walkMappings: "Walks may pass through other schemes",
};
const keys = <T extends object>(of: T) => Object.keys(of) as (keyof T & string)[];

export function Settings({ scheme }: { scheme: Scheme }) {
  const propose = usePropose();
  const curator = useCurator();
  const { id, title, description, credit, language, order } = scheme;
  const [about, bindAbout] = useValues({ title, description, credit, language, order });
  const [typed, bindCost] = useValues(
    Object.fromEntries(keys(COSTS).map((name) => [name, String(scheme.costs[name] ?? "")])),
  );
  const [switches, setSwitches] = useState(scheme.costs);
  const costs = { ...switches, ...Object.fromEntries(keys(COSTS).map((name) => [name, costOf(typed[name] ?? "")])) };
  const submit = (edit: Edit) => (event: { preventDefault: () => void }) => {
    event.preventDefault();
    propose({ scheme: id, edits: [edit] });
  };
  return (
    <div className="schemes-halves">
      <Panel title="About this scheme">
        <form onSubmit={submit({ configureScheme: about })}>
          <fieldset className="stack" disabled={!curator}>
            <Input label="Title" {...bindAbout("title")} />
            <TextArea label="Description" rows={2} {...bindAbout("description")} />
            <TextArea label="Credit" rows={2} {...bindAbout("credit")} />
            <div className="schemes-pairs">
              <Input label="Main language" {...bindAbout("language")} />
              <Select label="Order of concepts" {...bindAbout("order")}>
                <Options of={ORDERS} />
              </Select>
            </div>
            {curator && (
              <div className="row spread">
                <Button type="submit">Preview the description</Button>
                {!scheme.collections.length && (
                  <Button variant="danger" onClick={() => propose({ deleteScheme: id }, () => navigate("/taxonomy"))}>
                    Delete the scheme
                  </Button>
                )}
              </div>
            )}
          </fieldset>
        </form>
      </Panel>
      <Panel title="Costs">
        <p className="small muted">
          Closeness is 1 less the cost of the cheapest walk between two concepts. A lower cost brings them closer, and
          their records with them. Empty a box to go back to the default.
        </p>
        <form onSubmit={submit({ setCosts: { costs } })}>
          <fieldset className="stack" disabled={!curator}>
            <div className="schemes-pairs">
              {keys(COSTS).map((name) => (
                <Input key={name} label={COSTS[name]} {...COST} {...bindCost(name)} />
              ))}
            </div>
            <div>
              {keys(SWITCHES).map((name) => (
                <Checkbox
                  key={name}
                  label={SWITCHES[name]}
                  checked={!!switches[name]}
                  onChange={(event) => setSwitches({ ...switches, [name]: event.target.checked })}
                />
              ))}
            </div>
            {curator && (
              <div>
                <Button type="submit">Preview the costs</Button>
              </div>
            )}
          </fieldset>
        </form>
      </Panel>
    </div>
  );
}
