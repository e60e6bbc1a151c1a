import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { Button, Input, Loaded, Options, Select, useSettled } from "@/ui";
import { type Concept, Narrower, showConcept, slug, useUses } from "./concept";
import { EditDialog } from "./form";
import { More } from "./More";
import type { FormProps } from "./wording";

const Classified = graphql(`
  query Classified($collection: ID!, $field: String!, $concept: ID!, $search: String, $after: String) {
    collection(id: $collection) {
      records(search: $search, where: [{ field: $field, concept: $concept }], first: 50, after: $after) {
        nodes { id title value(field: $field) { terms { concept } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

/** Which part, by its number, each record or child has been given to. */
type Given = Record<string, string>;

interface Giving {
  parts: Record<string, string>;
  given: Given;
  onGive: (given: Given) => void;
}

export function SplitForm({ concept, onClose }: FormProps) {
  const uses = useUses(concept.scheme);
  const [names, setNames] = useState<Record<string, string>>({ 1: "", 2: "" });
  const [rest, setRest] = useState("1");
  const [records, setRecords] = useState<Given>({});
  const [children, setChildren] = useState<Given>({});
  const [search, setSearch] = useState("");
  const settled = useSettled(search.trim());
  const parts = Object.fromEntries(Object.entries(names).map(([part, name]) => [part, name || `Part ${part}`]));
  const idOf = (part: string) => `${concept.id}-${slug(names[part] ?? "")}`;
  const givenTo = (part: string, given: Given) => Object.keys(given).filter((id) => given[id] === part);
  const split = {
    concept: concept.id,
    rest: rest ? idOf(rest) : null,
    parts: Object.entries(names).map(([part, label]) => ({
      concept: idOf(part),
      label,
      records: givenTo(part, records),
      children: givenTo(part, children),
    })),
  };
  return (
    <EditDialog
      title={`Split ${concept.label}`}
      scheme={concept.scheme}
      edits={[{ split }]}
      onClose={onClose}
      onMade={() => showConcept(idOf("1"))}
    >
      {Object.entries(names).map(([part, name]) => (
        <Input
          key={part}
          label={`Name of part ${part}`}
          required
          value={name}
          onChange={(event) => setNames({ ...names, [part]: event.target.value })}
        />
      ))}
      <div>
        <Button compact icon="plus" onClick={() => setNames({ ...names, [Object.keys(names).length + 1]: "" })}>
          Another part
        </Button>
      </div>
      {concept.narrowerCount > 0 && (
        <details>
          <summary>Share out the concepts under it</summary>
          <ul className="plain schemes-giving">
            <Children concept={concept} parts={parts} given={children} onGive={setChildren} />
          </ul>
        </details>
      )}
      {uses.length > 0 && (
        <details>
          <summary>Share out its records</summary>
          <Input
            label="Search its records"
            hideLabel
            placeholder="Search its records"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          <ul className="plain schemes-giving">
            {uses.map((use) => (
              <Records
                key={JSON.stringify([use, settled])}
                {...use}
                concept={concept.id}
                search={settled}
                parts={parts}
                given={records}
                onGive={setRecords}
              />
            ))}
          </ul>
        </details>
      )}
      <Select label="Everything else goes to" value={rest} onChange={(event) => setRest(event.target.value)}>
        <Options of={{ ...parts, "": "Every part" }} />
      </Select>
    </EditDialog>
  );
}

function Give({ id, label, parts, given, onGive }: Giving & { id: string; label: string }) {
  return (
    <li>
      <Select
        label={label}
        value={given[id] ?? ""}
        onChange={(event) => onGive({ ...given, [id]: event.target.value })}
      >
        <option value="">With the rest</option>
        <Options of={parts} />
      </Select>
    </li>
  );
}

function Children({ concept, after, ...giving }: Giving & { concept: Concept; after?: string | null }) {
  const query = useQuery(Narrower, { scheme: concept.scheme, id: concept.id, top: false, after }, { shown: false });
  return (
    <Loaded query={query}>
      {({ scheme }) => (
        <>
          {scheme?.concept?.narrower.nodes.map(({ id, label }) => (
            <Give key={id} {...{ id, label }} {...giving} />
          ))}
          <More page={scheme?.concept?.narrower.pageInfo}>
            {(after) => <Children {...{ concept, after }} {...giving} />}
          </More>
        </>
      )}
    </Loaded>
  );
}

function Records(
  props: Giving & { collection: string; field: string; concept: string; search: string; after?: string | null },
) {
  const { collection, field, concept, search, after, ...giving } = props;
  const query = useQuery(Classified, { collection, field, concept, search: search || null, after }, { shown: false });
  return (
    <Loaded query={query}>
      {(data) => (
        <>
          {data.collection?.records.nodes
            .filter(({ value }) => value.terms.some((term) => term.concept === concept))
            .map(({ id, title }) => (
              <Give key={id} id={`${collection}/${id}`} label={`${title} (${id})`} {...giving} />
            ))}
          <More page={data.collection?.records.pageInfo}>{(after) => <Records {...props} after={after} />}</More>
        </>
      )}
    </Loaded>
  );
}
