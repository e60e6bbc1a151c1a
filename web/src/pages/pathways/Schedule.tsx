/** A plan's steps on a time line, each with its reasons and the ways to change it. */
import { useState } from "react";
import { YEAR } from "@/advising/words";
import { roundStep, titled } from "@/format";
import { Button } from "@/ui";
import { Resources } from "../topics/Resources";
import { dropped, pinned, swapped } from "./brief";
import type { Case, Plan, Step } from "./queries";
import { attributesLine, daysOf, details, headline, whenWords } from "./words";

const at = (day: number, days: number) => `${(100 * day) / days}%`;

function ticksOver(days: number) {
  const [unit, length] =
    days < 21 ? ["d", 1] : days < 120 ? ["wk", 7] : days < 3 * YEAR ? ["mo", YEAR / 12] : ["yr", YEAR];
  const step = Math.max(1, roundStep(days / length, 6));
  return Array.from({ length: Math.ceil((0.92 * days) / length / step) }, (_, index) => ({
    x: at(index * step * length, days),
    label: index ? `${index * step} ${unit}` : "Now",
  }));
}

export function Axis({ days }: { days: number }) {
  return (
    <svg className="pathways-axis" aria-hidden="true">
      {ticksOver(days).map(({ x, label }) => (
        <text key={x} x={x} y={13}>
          {label}
        </text>
      ))}
    </svg>
  );
}

export function Bar({ step, days }: { step: Step; days: number }) {
  const length = Math.max(step.endDay - step.startDay, days / 80);
  return (
    <svg className="pathways-bar" role="img" aria-label={whenWords(step)}>
      <title>{whenWords(step)}</title>
      {ticksOver(days).map(({ x }) => (
        <line key={x} x1={x} x2={x} y2="100%" />
      ))}
      <rect x={at(Math.min(step.startDay, days - length), days)} y="30%" width={at(length, days)} height="40%" rx={3} />
    </svg>
  );
}

export function Schedule({ plan, ...rest }: Case & { plan: Plan }) {
  return (
    <div>
      <div className="pathways-step" aria-hidden="true">
        <Axis days={daysOf(plan)} />
      </div>
      <ol className="plain pathways-steps" aria-label="Steps">
        {plan.steps.map((step) => (
          <Row key={step.action.id} {...rest} plan={plan} step={step} />
        ))}
      </ol>
    </div>
  );
}

function Row({ plan, step, brief, change, actions }: Case & { plan: Plan; step: Step }) {
  const [open, setOpen] = useState(false);
  const { id, description } = step.action;
  const label = titled(step.action.label);
  const isPinned = !!brief.require?.includes(id);
  const pathway = plan.steps.map(({ action }) => action.id);
  const tool = (word: string) => ({
    compact: true,
    variant: "quiet" as const,
    label: `${word} ${label}`,
    children: word,
  });
  return (
    <li className="pathways-step">
      <span className="pathways-stage">{step.stage}</span>
      <div className="pathways-name">
        <strong>{label}</strong>
        <p className="small muted">{headline(step.reason)}</p>
      </div>
      <Bar step={step} days={daysOf(plan)} />
      <div className="pathways-tools">
        <Button {...tool("Why")} aria-expanded={open} onClick={() => setOpen(!open)} />
        <Button {...tool("Pin")} aria-pressed={isPinned} onClick={() => change(pinned(brief, id, !isPinned))} />
        <Button {...tool("Swap")} onClick={() => change(swapped(brief, pathway, id))} />
        <Button {...tool("Drop")} onClick={() => change(dropped(brief, id))} />
      </div>
      {open && (
        <div className="pathways-why stack tight">
          <ul className="small">
            {[description, `${whenWords(step)}.`, ...details(step.reason, actions), attributesLine(actions, id)].map(
              (sentence) => sentence && <li key={sentence}>{sentence}</li>,
            )}
          </ul>
          <Resources about={step.action.label} />
        </div>
      )}
    </li>
  );
}
