/** The pieces that every result is told with. */
import type { ReactNode } from "react";
import { saveFile } from "@/api/http";
import { number, percent } from "@/format";
import { hrefWith, Link, links } from "@/router";
import { Button, Notice } from "@/ui";
import { useSetup } from "./setup";
import { chance, effectWord, fixed, signed, type Test } from "./words";

const MUCH_UNJUDGED = 0.2;

type Tone = "good" | "bad" | "unclear";

export const toneOf = ({ significant, difference }: Pick<Test, "significant" | "difference">): Tone =>
  significant ? (difference > 0 ? "good" : "bad") : "unclear";

export function Verdict({
  title,
  tone = "unclear",
  report,
  children,
}: {
  title: string;
  tone?: Tone;
  report: { name: string; html: string };
  children: ReactNode;
}) {
  const save = () => saveFile(`${report.name}.html`, new Blob([report.html], { type: "text/html" }));
  return (
    <div className={`panel stack evaluation-verdict evaluation-${tone}`}>
      <div className="row spread">
        <h2 aria-live="polite">{title}</h2>
        <Button compact icon="download" onClick={save}>
          Download the report
        </Button>
      </div>
      {children}
    </div>
  );
}

/** A difference and its 95% interval, against no change. */
export function IntervalPlot({ test: { low, high, difference }, places = 3 }: { test: Test; places?: number }) {
  if (low === null || high === null || (low === 0 && high === 0)) return null;
  const at = (value: number) => `${50 + (40 * value) / Math.max(-low, high)}%`;
  const words = `The true difference is probably from ${signed(low, places)} to ${signed(high, places)}`;
  return (
    <figure>
      <svg className="evaluation-plot" height={58} role="img" aria-label={words}>
        <line className="evaluation-grid" x1="0" x2="100%" y1={22} y2={22} />
        <line className="evaluation-zero" x1="50%" x2="50%" y1={4} y2={40} />
        <line className="evaluation-span" x1={at(low)} x2={at(high)} y1={22} y2={22} />
        <circle cx={at(difference)} cy={22} r={7} />
        <text x="0" y={55}>
          ← Worse
        </text>
        <text x="50%" y={55} textAnchor="middle">
          No difference
        </text>
        <text x="100%" y={55} textAnchor="end">
          Better →
        </text>
      </svg>
      <figcaption className="small muted">{words} (the 95% interval).</figcaption>
    </figure>
  );
}

export function Figure({ name, value, children }: { name: string; value: string; children: ReactNode }) {
  return (
    <div>
      <dt className="eyebrow">{name}</dt>
      <dd className="evaluation-figure">{value}</dd>
      <dd className="small muted">{children}</dd>
    </div>
  );
}

/** `cases` names what `needed` counts. */
export function TestFigures({
  test: { pValue, significant, effectSize, power, needed },
  cases,
}: {
  test: Test;
  cases: string;
}) {
  if (pValue === null) return null;
  return (
    <dl className="evaluation-figures">
      <Figure name="Could it be chance?" value={significant ? "Unlikely" : "Yes"}>
        p {pValue < 0.001 ? "" : "= "}
        {chance(pValue)}, by a t-test.
      </Figure>
      {effectSize !== null && (
        <Figure name="Size of the effect" value={effectWord(effectSize)}>
          {fixed(effectSize, 2)} standard deviations.
        </Figure>
      )}
      {power !== null && (
        <Figure name="Power of the test" value={power > 0.99 ? "Over 99%" : percent(power)}>
          The chance of finding an effect this size.
          {needed && power < 0.8 ? ` For 80%, use ${number(needed)} ${cases}.` : ""}
        </Figure>
      )}
    </dl>
  );
}

/** Judgements favour the rankings that they were pooled from. */
export function Unjudged({ shares }: { shares: (number | undefined)[] }) {
  const most = Math.max(...shares.map((share) => share ?? 0));
  if (most < MUCH_UNJUDGED) return null;
  return (
    <Notice tone="warning">
      Up to {percent(most)} of the top ten has not been judged and counts as wrong, which may be unfair.{" "}
      <Link to={hrefWith({ tab: "judge", run: null })}>Judge those matches</Link> before you trust this.
    </Notice>
  );
}

export function QueryLink({ collection, query, title }: { collection: string; query: string; title: string }) {
  const [{ task }] = useSetup();
  if (task === "SEARCH") return `“${query}”`;
  return <Link to={links.similar(collection, query)}>{title || query}</Link>;
}

export const Notes = ({ notes }: { notes: readonly string[] }) => <p className="small muted">{notes.join(" ")}</p>;
