import { lasting } from "@/advising/words";
import { number, percent, titled } from "@/format";
import type { Action, Plan, Reason, Step } from "./queries";

const ENOUGH = 5;

export const OWNERS = { BENEFICIARY: "The client's", ADVISER: "The adviser's", PROVIDER: "The provider's" } as const;

export const amount = (value: number) => number(Number(value.toFixed(value < 10 ? 1 : 0)));
export const planName = (index: number) => `Plan ${String.fromCharCode(65 + index)}`;
export const labelIn = (actions: Action[], id: string) => titled(actions.find((it) => it.id === id)?.label ?? id);
export const daysOf = ({ steps }: Plan) => Math.max(1, ...steps.map(({ endDay }) => endDay));

export const driverWords = ({ field, value }: { field: string; value: string }) =>
  /^(yes|true)$/i.test(value) ? titled(field) : `${titled(field)} (${value})`;

export function whenWords({ startDay, endDay }: Step): string {
  const start = startDay < 1 ? "Straight away" : `In about ${lasting(startDay)}`;
  return endDay - startDay >= 1 ? `${start}, for ${lasting(endDay - startDay)}` : start;
}

/** The main reason for a step, which is the first sentence of its text. */
export const headline = ({ text }: Reason) => text.slice(0, text.indexOf(".") + 1);

export function driversLine({ drivers }: Pick<Reason, "drivers">): string {
  return drivers.length ? `More likely because of: ${drivers.map(driverWords).join("; ").toLowerCase()}.` : "";
}

/** The rest of the reasons, a sentence each. */
export function details(reason: Reason, actions: Action[]): string[] {
  const { after, timesFollowed, timesPossible, typicalDays, outcomes } = reason;
  const known = outcomes.reduce((sum, each) => sum + each.count, 0);
  const ended = outcomes.map((each) => `${each.outcome} ${percent(each.count / known)}`).join(", ");
  return [
    driversLine(reason),
    after &&
      timesPossible >= ENOUGH &&
      `It came next after ${labelIn(actions, after)} ${number(timesFollowed)} of ${number(timesPossible)} times.`,
    typicalDays && typicalDays >= 1 && `It typically took ${lasting(typicalDays)}.`,
    known >= ENOUGH && `How things ended for ${number(known)} people who took it: ${ended}.`,
    known > 0 && known < ENOUGH && "There is too little evidence on how things ended.",
  ].filter((each): each is string => !!each);
}

/** What the file of actions says about one, such as its price or its provider. */
export function attributesLine(actions: Action[], id: string): string {
  const cells = Object.entries((actions.find((it) => it.id === id)?.attributes ?? {}) as Record<string, string>);
  return cells.map(([name, text]) => `${titled(name)}: ${text}`).join(" · ");
}

export function boundWords({ name, used, atMost, atLeast }: Plan["bounds"][number], unit: string) {
  const names: Record<string, string> = {
    budget: `Budget, in ${unit}`,
    max_steps: "Steps",
    max_distance: "Leaps between steps",
  };
  const sides = [atLeast !== null && `at least ${amount(atLeast)}`, atMost !== null && `at most ${amount(atMost)}`];
  return `${names[name] ?? titled(name)}: ${amount(used)} (${sides.filter(Boolean).join(", ")})`;
}
