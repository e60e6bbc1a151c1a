/** What a plan must keep to: shown as chips, and added in a dialog. */
import { useState } from "react";
import { number, titled } from "@/format";
import { toggled } from "@/lists";
import { Button, Checkbox, FormDialog, Input, Options, Removable, Select } from "@/ui";
import { dropped, pinned } from "./brief";
import type { Action, Brief, Case, Plan } from "./queries";
import { labelIn, OWNERS } from "./words";

type Limit = NonNullable<Brief["limits"]>[number];

const KINDS = {
  limit: "Keep to a limit, such as money or places",
  require: "Include a step",
  exclude: "Leave out a step",
  start: "Begin with a step",
  end: "End with a step",
  order: "Put one step before another",
};

function limitWords({ attribute, atMost, atLeast, each, owner }: Limit) {
  const side = typeof atMost === "number" ? `at most ${number(atMost)}` : `at least ${number(atLeast ?? 0)}`;
  return `${titled(attribute)} ${side} ${each ? "for each step" : "in all"} (${OWNERS[owner ?? "ADVISER"].toLowerCase()} limit)`;
}

export function Rules({ plan, ...props }: Case & { plan: Plan | undefined }) {
  const { brief, change, actions } = props;
  const [adding, setAdding] = useState(false);
  const name = (id: string) => labelIn(actions, id);
  const { require, exclude, start, end, order, limits, swap } = brief;
  const rules = new Map<string, Brief>();
  for (const id of require ?? []) rules.set(`Include ${name(id)}`, { require: toggled(require, id, false) });
  for (const id of exclude ?? []) rules.set(`Leave out ${name(id)}`, { exclude: toggled(exclude, id, false) });
  if (start) rules.set(`Begin with ${name(start)}`, { start: undefined });
  if (end) rules.set(`End with ${name(end)}`, { end: undefined });
  if (swap) rules.set(`Swap ${name(swap.step)}, and keep the rest`, { swap: undefined });
  for (const it of order ?? [])
    rules.set(`${name(it.earlier)} before ${name(it.later)}`, { order: toggled(order, it, false) });
  for (const it of limits ?? []) rules.set(limitWords(it), { limits: toggled(limits, it, false) });
  const someEndedWell = plan?.steps.some(({ reason }) => reason.outcomes.some(({ good }) => good));
  return (
    <div className="row">
      <Button compact icon="plus" onClick={() => setAdding(true)}>
        Add a rule
      </Button>
      {[...rules].map(([words, without]) => (
        <Removable key={words} onRemove={() => change(without)}>
          {words}
        </Removable>
      ))}
      {(someEndedWell || brief.goodOnly) && (
        <div className="pathways-good">
          <Checkbox
            label="Learn only from pathways that ended well"
            checked={!!brief.goodOnly}
            onChange={({ target }) => change({ goodOnly: target.checked || undefined })}
          />
        </div>
      )}
      {adding && <NewRule {...props} close={() => setAdding(false)} />}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  actions: Action[];
  value: string;
  onChange: (id: string) => void;
  required?: boolean;
}

export function ActionChoice({ actions, onChange, ...rest }: ChoiceProps) {
  return (
    <Select {...rest} autoComplete="off" onChange={({ target }) => onChange(target.value)}>
      <option value="">Choose a step</option>
      {actions.map(({ id, label }) => (
        <option key={id} value={id}>
          {titled(label)}
        </option>
      ))}
    </Select>
  );
}

/** The attributes that hold a number wherever they hold anything. */
function numeric(actions: Action[]): string[] {
  const cells = actions.flatMap(({ attributes }) => Object.entries(attributes as Record<string, string>));
  const wordy = new Set(cells.filter(([, text]) => !/\d/.test(text)).map(([name]) => name));
  return [...new Set([...cells.map(([name]) => name).filter((name) => !wordy.has(name)), "days"])];
}

function NewRule({ brief, change, actions, close }: Case & { close: () => void }) {
  const attributes = numeric(actions);
  const [rule, setRule] = useState({
    ...{ kind: "limit", step: "", later: "", attribute: attributes[0] ?? "days" },
    ...{ side: "atMost", amount: "", over: "all", owner: "BENEFICIARY" },
  });
  const { kind, step, later, attribute, side } = rule;
  const bind = (part: keyof typeof rule) => ({
    value: rule[part],
    onChange: ({ target }: { target: { value: string } }) => setRule({ ...rule, [part]: target.value }),
  });
  const choice = (label: string, part: keyof typeof rule, options: Record<string, string> | string[]) => (
    <Select label={label} {...bind(part)}>
      <Options of={options} />
    </Select>
  );
  const stepChoice = (label: string, part: "step" | "later") => (
    <ActionChoice
      {...{ label, value: rule[part], actions: actions.filter(({ evidenceOnly }) => !evidenceOnly) }}
      required
      onChange={(id) => setRule({ ...rule, [part]: id })}
    />
  );

  function add() {
    const limit = { attribute, [side]: Number(rule.amount), each: rule.over === "each", owner: rule.owner } as Limit;
    if (kind === "limit") change({ limits: toggled(brief.limits, limit, true) });
    else if (kind === "order") change({ order: toggled(brief.order, { earlier: step, later }, true) });
    else if (kind === "require") change(pinned(brief, step, true));
    else change(kind === "exclude" ? dropped(brief, step) : { [kind]: step });
    close();
  }

  return (
    <FormDialog title="Add a rule" onClose={close} onSubmit={add} action="Add the rule">
      {choice("The plan must", "kind", KINDS)}
      {kind === "limit" ? (
        <div className="advising-form">
          {choice("On what", "attribute", attributes)}
          {choice("Which way", "side", { atMost: "At most", atLeast: "At least" })}
          <Input label="Amount" type="number" step="any" required autoComplete="off" {...bind("amount")} />
          {choice("Counted", "over", { all: "In all", each: "For each step" })}
          {choice("Whose limit", "owner", OWNERS)}
        </div>
      ) : (
        stepChoice("Step", "step")
      )}
      {kind === "order" && stepChoice("Comes before", "later")}
    </FormDialog>
  );
}
