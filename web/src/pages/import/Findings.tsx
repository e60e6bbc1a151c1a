import { count, number } from "@/format";
import { Notice, Panel, Table } from "@/ui";
import type { CollectionReport, Report } from "./upload";

export function Findings({ report }: { report: Report }) {
  return (
    <Panel title="What was found">
      {report.collections.map((each) => (
        <Records key={each.collection} report={each} />
      ))}
      {report.schemes.map(({ scheme, added, changed, conflicts }) => (
        <div key={scheme} className="stack tight">
          <p>
            The scheme “{scheme}” gains {count(added, "concept")}
            {changed > 0 && `, and ${number(changed)} will change`}.
          </p>
          {conflicts.map((text) => (
            <Notice key={text} tone="warning">
              {text}
            </Notice>
          ))}
        </div>
      ))}
      {report.notes.map((note) => (
        <p key={note} className="small muted">
          {note}
        </p>
      ))}
    </Panel>
  );
}

function Records({ report }: { report: CollectionReport }) {
  const { added, updated, unchanged, missingCount, conflictCount, unreadableCount, unmatchedCount } = report;
  const { episodes, steps, actions } = report;
  return (
    <>
      {actions > 0 && (
        <p>
          <strong>{count(steps, "step")}</strong> and {count(actions, "action")} to plan from.
        </p>
      )}
      {episodes && (
        <p>
          <strong>{count(episodes.added, "new episode")}</strong>
          {episodes.updated + episodes.unchanged > 0 &&
            `, ${number(episodes.updated)} to update and ${number(episodes.unchanged)} unchanged`}
          .
        </p>
      )}
      <p>
        {(episodes || actions > 0) && added + updated === 0 ? (
          `They join “${report.collection}”, which has ${count(unchanged, "person", "people")}`
        ) : (
          <>
            <strong>{count(added, "new record")}</strong>
            {updated + unchanged > 0 && `, ${number(updated)} to update and ${number(unchanged)} unchanged`}
          </>
        )}
        . {missingCount > 0 && `${count(missingCount, "record")} that the file no longer has will be kept. `}
        {unreadableCount + unmatchedCount === 0 && "Every cell could be read."}
      </p>
      {conflictCount > 0 && (
        <Notice tone="warning">
          {count(conflictCount, "cell")} changed both here and in the file. The text here stays.
        </Notice>
      )}
      {unreadableCount > 0 && (
        <div className="import-problems stack tight">
          <Notice tone="warning">
            {count(unreadableCount, "cell")} could not be read. Each is kept as written and counts as empty, so you can
            import now and mend it later.
          </Notice>
          <Table
            label="Unreadable cells"
            rows={report.unreadable}
            rowKey={({ row, column }) => `${row} ${column}`}
            columns={[
              { title: "Row", cell: ({ row }) => row },
              { title: "Column", cell: ({ column }) => column },
              { title: "Written", cell: ({ text }) => text },
              { title: "Problem", cell: ({ cause }) => cause },
            ]}
          />
        </div>
      )}
      {unmatchedCount > 0 && (
        <div className="import-problems stack tight">
          <Notice tone="warning">
            {count(unmatchedCount, "term")} named no single concept. Each is kept, and can be mapped to one later.
          </Notice>
          <Table
            label="Unmatched terms"
            rows={report.unmatched}
            rowKey={({ field, term }) => `${field} ${term}`}
            columns={[
              { title: "Field", cell: ({ field }) => field },
              { title: "Term", cell: ({ term }) => term },
              { title: "Records", numeric: true, cell: ({ records }) => number(records) },
            ]}
          />
        </div>
      )}
    </>
  );
}
