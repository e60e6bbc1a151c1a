import "./filters.css";
import { useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { type Field, useFields } from "@/api/workspace";
import { number, titled } from "@/format";
import { ConceptPicker, Icon, Loaded, Swatch, useFieldColour } from "@/ui";
import { Counts } from "./Counts";
import { type Filter, sameFilter, setWhere, useWhere } from "./where";

const FacetQuery = graphql(`
  query Facet($collection: ID!, $field: String!, $where: [Filter!], $first: Int!) {
    collection(id: $collection) { facet(field: $field, where: $where, first: $first) { values { label count value min max } } }
  }
`);

const HierarchyQuery = graphql(`
  query Hierarchy($collection: ID!, $field: String!, $under: ID, $where: [Filter!]) {
    collection(id: $collection) {
      hierarchy(field: $field, under: $under, where: $where, first: 200) { totalCount nodes { id label count } }
    }
  }
`);

const RouteQuery = graphql(`
  query Route($scheme: ID!, $id: ID!) { scheme(id: $scheme) { concept(id: $id) { breadcrumbs(first: 1) { id label } } } }
`);

const FEW = 8;
const MANY = 60;
const OPEN_AT_FIRST = 3;
const UNCOUNTED = ["text", "document", "place", "timeline"];

interface Props {
  collection: string;
  /** Words that the counted records must also have. */
  search?: string;
}

/** A list of values, with counts, for each field that has them. A click adds a filter to the URL. */
export function Facets({ collection, search }: Props) {
  const fields = useFields(collection).filter(({ type }) => !UNCOUNTED.includes(type));
  return (
    <div>
      {fields.map((field, index) => (
        <Section
          key={`${collection}/${field.name}`}
          {...{ collection, search, field }}
          startOpen={index < OPEN_AT_FIRST}
        />
      ))}
    </div>
  );
}

function Section({ collection, search, field, startOpen }: Props & { field: Field; startOpen: boolean }) {
  const where = useWhere();
  const [open, setOpen] = useState(startOpen || where.some((filter) => filter.field === field.name));
  const colour = useFieldColour(collection)(field.name);
  const Values = field.scheme ? Hierarchy : Flat;
  return (
    <details
      className="facet"
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      style={{ "--tint": colour } as object}
    >
      <summary>
        <Swatch colour={colour} />
        <span className="grow">{titled(field.name)}</span>
        <Icon name={open ? "up" : "down"} />
      </summary>
      {open && <Values {...{ collection, field, where }} counted={search ? [...where, { text: search }] : where} />}
    </details>
  );
}

interface ValuesProps {
  collection: string;
  field: Field;
  where: Filter[];
  counted: Filter[];
}

function Flat({ collection, field, where, counted }: ValuesProps) {
  const [first, setFirst] = useState(FEW);
  const query = useQuery(FacetQuery, { collection, field: field.name, where: counted, first });
  return (
    <Loaded query={query}>
      {(data) => {
        const values = data.collection?.facet.values ?? [];
        const rows = values.map(({ label, count, value, min, max }) => {
          const filter = value === null ? { field: field.name, min, max } : { field: field.name, equals: value };
          const others = where.filter((each) => !sameFilter(each, filter));
          const chosen = others.length < where.length;
          return {
            id: value ?? label,
            label,
            count,
            chosen,
            choose: () => setWhere(chosen ? others : [...where, filter]),
          };
        });
        return (
          <Counts
            rows={rows.filter(({ count }) => count > 0)}
            more={values.length === FEW && first === FEW ? () => setFirst(MANY) : undefined}
          />
        );
      }}
    </Loaded>
  );
}

function Hierarchy({ collection, field, where, counted }: ValuesProps) {
  const scheme = field.scheme ?? "";
  const current = where.findLast((filter) => filter.field === field.name && filter.concept);
  const under = current?.concept;
  const [all, setAll] = useState(false);
  const query = useQuery(HierarchyQuery, { collection, field: field.name, under, where: counted });
  const route = useQuery(RouteQuery, { scheme, id: under ?? "" }, { enabled: !!under, shown: false });
  const others = where.filter((filter) => filter !== current);
  const go = (concept: string) => setWhere([...others, { field: field.name, concept }]);
  return (
    <>
      <ConceptPicker
        scheme={scheme}
        label={`Find in ${field.name}`}
        hideLabel
        placeholder="Find by name"
        onPick={({ id }) => go(id)}
      />
      {under && (
        <div className="facet-route">
          <button type="button" onClick={() => setWhere(others)}>
            <Icon name="left" />
            All
          </button>
          {route.data?.scheme?.concept?.breadcrumbs[0]?.map(({ id, label }, index, { length }) =>
            index === length - 1 ? (
              <strong key={id}>{label}</strong>
            ) : (
              <button key={id} type="button" onClick={() => go(id)}>
                <Icon name="left" />
                {label}
              </button>
            ),
          )}
        </div>
      )}
      <Loaded query={query}>
        {(data) => {
          const { nodes = [], totalCount = 0 } = data.collection?.hierarchy ?? {};
          const rows = nodes.map((node) => ({ ...node, choose: () => go(node.id) })).sort((a, b) => b.count - a.count);
          if (under && !rows.length) return null;
          return (
            <>
              <Counts
                rows={all ? rows : rows.slice(0, FEW)}
                more={!all && rows.length > FEW ? () => setAll(true) : undefined}
              />
              {totalCount > nodes.length && (
                <p className="small muted">
                  From the first {nodes.length} of {number(totalCount)}. Find the others by name.
                </p>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
