import { useState } from "react";
import { graphql, type ResultOf, useQuery, type VariablesOf } from "@/api/client";
import { number, percent } from "@/format";
import { Button, Empty, Input, Loaded, Panel, Table, toastError } from "@/ui";
import { Layout } from "./Layout";
import { IntervalPlot, Notes, TestFigures, toneOf, Verdict } from "./parts";
import { asTable } from "./tables";
import { chance, fixed, interval, signed, TestFields } from "./words";

const StudyQuery = graphql(
  `
  query UserStudy($table: StudyTable!, $control: String, $maximum: Float) {
    study(table: $table, control: $control, maximum: $maximum) {
      notes html
      groups { name participants normalisedGain gain { ...Test } }
      contrasts { group control adjustedPValue gain { ...Test } }
    }
  }
`,
  [TestFields],
);

type Asked = VariablesOf<typeof StudyQuery>;

const COLUMNS = { participant: "Who took part", group: "Their group", before: "Score before", after: "Score after" };
const INVENTED = `participant,group,before,after
1,control,52,58\n2,control,61,63\n3,control,47,55\n4,control,58,57\n5,control,66,73\n6,control,50,54
7,guided,55,68\n8,guided,49,57\n9,guided,63,79\n10,guided,58,64\n11,guided,45,60\n12,guided,60,71`;

/** The table is about people, so it stays out of the URL. */
export function Study() {
  const [asked, setAsked] = useState<Asked>();

  async function analyse(form: FormData) {
    const file = form.get("file") as File;
    const text = (name: string) => String(form.get(name)).trim() || undefined;
    const columns = Object.fromEntries(Object.keys(COLUMNS).map((name) => [name, text(name)]));
    const maximum = text("maximum");
    const table = { ...(await asTable(file)), ...columns };
    setAsked({ table, control: text("control"), maximum: maximum ? Number(maximum) : undefined });
  }

  const example = () => setAsked({ table: { fileName: "invented.csv", base64: btoa(INVENTED) }, maximum: 100 });
  const inputs = (
    <>
      <Input
        type="file"
        name="file"
        required
        label="Table of scores"
        hint="CSV or Excel, with the columns participant, group, before and after. It is not stored."
      />
      <Input name="control" label="Control group" placeholder="control, or else the first" />
      <Input name="maximum" label="Highest possible score" type="number" step="any" placeholder="Optional" />
      <details>
        <summary>My columns have other names</summary>
        <div className="stack tight">
          {Object.entries(COLUMNS).map(([name, label]) => (
            <Input key={name} {...{ name, label }} placeholder={name} />
          ))}
        </div>
      </details>
    </>
  );
  return (
    <Layout inputs={inputs} action="Analyse" onSubmit={(form) => analyse(form).catch(toastError)}>
      {asked ? (
        <Analysis asked={asked} />
      ) : (
        <Empty
          icon="people"
          title="Did people learn more with it?"
          action={<Button onClick={example}>Try an invented example</Button>}
        >
          Bring each participant’s score before and after. You will see what each group gained, and whether the
          difference could be chance.
        </Empty>
      )}
    </Layout>
  );
}

function Analysis({ asked }: { asked: Asked }) {
  const query = useQuery(StudyQuery, asked, { keep: false, shown: false });
  return <Loaded query={query}>{({ study }) => <Findings study={study} source={asked.table.fileName} />}</Loaded>;
}

function Findings({
  study: { groups, contrasts, notes, html },
  source,
}: {
  study: ResultOf<typeof StudyQuery>["study"];
  source: string;
}) {
  const report = { name: "user-study", html };
  const findings = contrasts.length
    ? contrasts.map(({ group, control, gain, adjustedPValue: pValue }) => ({
        test: { ...gain, pValue, significant: pValue !== null && pValue < 0.05 },
        titles: {
          good: `“${group}” gained more than “${control}”`,
          bad: `“${group}” gained less than “${control}”`,
          unclear: `No clear difference between “${group}” and “${control}”`,
        },
        text: `On average “${group}” gained ${fixed(gain.after, 2)} points, and “${control}” gained ${fixed(gain.before, 2)}.`,
      }))
    : groups.map(({ gain }) => ({
        test: gain,
        titles: { good: "Scores rose", bad: "Scores fell", unclear: "Scores did not clearly change" },
        text: `The average went from ${fixed(gain.before, 2)} to ${fixed(gain.after, 2)}.`,
      }));
  return (
    <>
      {findings.map(({ test, titles, text }) => (
        <Verdict key={text} title={titles[toneOf(test)]} tone={toneOf(test)} report={report}>
          <p>
            {text}{" "}
            {contrasts.length > 1 && "The p-value allows for there being several comparisons; the interval does not."}
          </p>
          <IntervalPlot test={test} places={2} />
          <TestFigures test={test} cases="people in each group" />
        </Verdict>
      ))}
      <Panel title="Each group" actions={<span className="small muted">{source}</span>}>
        <Table
          label="Gain by group"
          rows={groups}
          rowKey={({ name }) => name}
          columns={[
            { title: "Group", cell: ({ name }) => name },
            { title: "People", numeric: true, cell: ({ participants }) => number(participants) },
            { title: "Before", numeric: true, cell: ({ gain }) => fixed(gain.before, 2) },
            { title: "After", numeric: true, cell: ({ gain }) => fixed(gain.after, 2) },
            { title: "Gain", numeric: true, cell: ({ gain }) => signed(gain.difference, 2) },
            { title: "95% interval", numeric: true, cell: ({ gain }) => interval(gain, signed, 2) },
            { title: "p", numeric: true, cell: ({ gain }) => chance(gain.pValue) },
            {
              title: "Of the possible gain",
              numeric: true,
              cell: ({ normalisedGain: share }) => (share === null ? "–" : percent(share)),
            },
          ]}
        />
        {notes.length > 0 && <Notes notes={notes} />}
      </Panel>
    </>
  );
}
