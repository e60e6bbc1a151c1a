import "./plots.css";
import { count, percent, roundStep } from "@/format";
import { Link } from "@/router";
import { Empty, useFieldColour } from "@/ui";
import { type PlotProps, valueIn } from "./plotting";
import type { PlottedRecord } from "./queries";
import { stepTo } from "./view";

const TICKS = 6;

/** From the start of the first year to the end of the last. A period with an open end is drawn at its known one. */
function span(record: PlottedRecord, field: string) {
  const { period, text } = valueIn(record, field) ?? {};
  const start = period?.startYear ?? period?.endYear;
  return start == null ? undefined : { start, end: (period?.endYear ?? start) + 1, text };
}

export function TimeView({ field, subject, matches }: PlotProps) {
  const colour = useFieldColour(subject.collection)(field);
  const own = span(subject, field);
  const rows = matches
    .flatMap((match) => {
      const years = span(match.record, field);
      return years ? [{ ...years, match }] : [];
    })
    .sort((a, b) => a.start - b.start || a.end - b.end);
  if (!rows.length)
    return (
      <Empty icon="clock" title="None of these matches has a date">
        Show more matches, or turn up the date's slider.
      </Empty>
    );
  const years = [...rows, ...(own ? [own] : [])].flatMap(({ start, end }) => [start, end]);
  const [least, most] = [Math.min(...years), Math.max(...years)];
  const step = Math.max(1, roundStep(most - least, TICKS));
  const [from, to] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  const ticks = Array.from({ length: (to - from) / step + 1 }, (_, index) => from + index * step);
  const share = (length: number) => `${(length / (to - from)) * 100}%`;
  const placed = ({ start, end }: { start: number; end: number }) => ({
    left: share(start - from),
    width: share(end - start),
  });
  return (
    <div className="panel time" style={{ "--tint": colour, "--step": share(step) } as object}>
      <div className="time-row" aria-hidden="true">
        <span />
        <div className="time-axis small muted">
          {ticks.map((year) => (
            <span key={year} style={{ left: share(year - from) }}>
              {year < 0 ? `${-year} BC` : year}
            </span>
          ))}
        </div>
      </div>
      {own && (
        <div className="time-row time-own">
          <p>
            <strong>{subject.title}</strong> <span className="small muted">{own.text} · this record</span>
          </p>
          <div className="time-track">
            <b style={placed(own)} />
          </div>
        </div>
      )}
      {rows.map((row) => (
        <div key={row.match.id} className="time-row">
          <p>
            <Link to={stepTo(row.match.id)}>{row.match.record.title}</Link>{" "}
            <span className="small muted">
              {row.text} · {percent(row.match.score)} alike
            </span>
          </p>
          <div className="time-track">
            {own && <i style={placed(own)} />}
            <b style={placed(row)} />
          </div>
        </div>
      ))}
      {rows.length < matches.length && (
        <p className="small muted">
          Not shown: {count(matches.length - rows.length, "match", "matches")} with no date.
        </p>
      )}
    </div>
  );
}
