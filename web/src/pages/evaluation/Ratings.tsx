/** Closeness alone, against people's ratings of pairs of concepts. */
import { useState } from "react";
import { graphql, type ResultOf, useQuery, type VariablesOf } from "@/api/client";
import { count, number, percent } from "@/format";
import { Empty, Input, Loaded, Panel, Removable, Table, TextArea, toastError } from "@/ui";
import { useUnsaved } from "@/unsaved";
import { useUses } from "../schemes/concept";
import { ClosenessChoice } from "./ClosenessChoice";
import { Layout } from "./Layout";
import { IntervalPlot, Notes, toneOf, Verdict } from "./parts";
import { type Ranking, useSetup } from "./setup";
import { asTable, pastedRatings } from "./tables";
import { chance, fixed, interval, TestFields } from "./words";

const RatingsQuery = graphql(
  `
  query AgainstRatings($scheme: ID!, $table: RatingsTable!, $before: RankingInput, $after: RankingInput!, $collection: ID) {
    compareCloseness(scheme: $scheme, table: $table, before: $before, after: $after, collection: $collection) {
      html difference { ...Test } moved { query before after } after { queryCount notes scores { low high } }
    }
  }
`,
  [TestFields],
);

const ANSWERS = {
  good: "“After” agrees better with the ratings",
  bad: "“After” agrees less well with the ratings",
  unclear: "There is no clear difference",
};
const BLANK = { text: "", file: undefined as File | undefined, before: {} as Ranking, after: {} as Ranking };

export function Ratings({ scheme }: { scheme: string }) {
  const [{ edit }] = useSetup();
  const collection = useUses(scheme)[0]?.collection;
  const [form, setForm] = useUnsaved(`ratings/${scheme}`, BLANK);
  const [run, setRun] = useState<{ form: typeof form; asked: VariablesOf<typeof RatingsQuery> }>();

  async function compare() {
    const before = { ...form.before, name: "before" };
    const after = { ...form.after, ...(edit?.scheme === scheme && edit), name: "after" };
    const table = await asTable(form.file ?? pastedRatings(form.text));
    setRun({ form, asked: { scheme, collection, before, after, table } });
  }

  const inputs = (
    <>
      {form.file ? (
        <div>
          <Removable onRemove={() => setForm({ ...form, file: undefined })}>{form.file.name}</Removable>
        </div>
      ) : (
        <>
          <Input
            type="file"
            label="Table of ratings"
            hint="CSV or Excel, with three columns: a concept, another, and how close people find them, on any scale where more is closer. It is not stored."
            onChange={({ target }) => setForm({ ...form, file: target.files?.[0] })}
          />
          <TextArea
            label="Or paste the rated pairs"
            required
            rows={4}
            wrap="off"
            value={form.text}
            onChange={({ target }) => setForm({ ...form, text: target.value })}
          />
        </>
      )}
      {(["before", "after"] as const).map((side) => (
        <fieldset key={side}>
          <legend className="eyebrow">{side}</legend>
          <ClosenessChoice value={form[side]} onChange={(ranking) => setForm({ ...form, [side]: ranking })} />
        </fieldset>
      ))}
    </>
  );
  return (
    <Layout
      inputs={inputs}
      onSubmit={() => compare().catch(toastError)}
      action="Compare"
      outdated={run && run.form !== form}
    >
      {run && <Result asked={run.asked} />}
      {!run && (
        <Empty icon="tree" title="Does closeness agree with people?">
          Ask people to rate pairs of concepts, named by label, code or id. You will see how well the scheme agrees with
          them, and whether another measure or other costs would agree better.
        </Empty>
      )}
    </Layout>
  );
}

function Result({ asked }: { asked: VariablesOf<typeof RatingsQuery> }) {
  return (
    <Loaded query={useQuery(RatingsQuery, asked, { keep: false })}>
      {({ compareCloseness }) => <Findings scheme={asked.scheme} found={compareCloseness} />}
    </Loaded>
  );
}

function Findings({ scheme, found }: { scheme: string; found: ResultOf<typeof RatingsQuery>["compareCloseness"] }) {
  const { difference: test, moved, after, html } = found;
  const [tone, [score]] = [toneOf(test), after.scores];
  const changed = moved.length > 0 || test.difference !== 0;
  const title = changed ? ANSWERS[tone] : `Agreement with the ratings is ${fixed(test.after, 2)}`;
  return (
    <>
      <Verdict {...{ title, tone }} report={{ name: `${scheme}-closeness`, html }}>
        <p>
          Over {count(after.queryCount, "pair")}, Spearman’s correlation{" "}
          {changed ? `went from ${fixed(test.before)} to` : "is"} <b>{fixed(test.after)}</b>
          {score && ` (95% interval ${interval(score, fixed)})`}, where 1 is perfect agreement and 0 is none.
          {!changed && " Before and after put the pairs in the same order."}
        </p>
        <IntervalPlot test={test} />
        {changed && test.pValue !== null && (
          <p className="small muted">
            By a paired bootstrap, p is {chance(test.pValue)}.
            {!test.significant && test.needed && ` To tell a difference this size, rate ${number(test.needed)} pairs.`}
          </p>
        )}
        <Notes notes={after.notes} />
      </Verdict>
      {moved.length > 0 && (
        <Panel title="The pairs that moved most">
          <Table
            label="Closeness by pair"
            rows={moved.map((move, place) => ({ ...move, place }))}
            rowKey={({ place }) => place}
            columns={[
              { title: "Pair", cell: ({ query }) => query },
              { title: "Closeness before", numeric: true, cell: ({ before }) => percent(before) },
              { title: "After", numeric: true, cell: ({ after }) => percent(after) },
            ]}
          />
        </Panel>
      )}
    </>
  );
}
