import { type ComponentType, Fragment, type ReactNode, useState } from "react";
import { graphql, useQuery } from "@/api/client";
import { count, titled } from "@/format";
import { hrefWith, Link, links } from "@/router";
import { Button, Notice, Panel } from "@/ui";
import { Resources } from "../topics/Resources";
import { Closeness } from "./Closeness";
import { type Concept, type ConceptLink, type Scheme, useCurator, useUses } from "./concept";
import type { Edit } from "./proposals";
import { usePropose } from "./Review";
import { CreateForm, DeleteForm, DeprecateForm, MergeForm, MoveForm } from "./restructuring";
import { SplitForm } from "./SplitForm";
import { CodeForm, CostForm, type FormProps, LABEL_KINDS, LabelForm, LinkForm, NoteForm } from "./wording";

const Usage = graphql(`
  query Usage($collection: ID!, $where: [Filter!]) {
    collection(id: $collection) { records(where: $where, first: 1) { totalCount } }
  }
`);

export function ConceptView({ scheme, concept }: { scheme: Scheme; concept: Concept }) {
  const curator = useCurator();
  const propose = usePropose();
  const uses = useUses(scheme.id);
  const [form, setForm] = useState<ReactNode>();
  const { id, label } = concept;
  const common = { concept, onClose: () => setForm(null) };
  const edit = (edit: Edit) => () => propose({ scheme: scheme.id, edits: [edit] });
  const opens = (Form: ComponentType<FormProps>) => () => setForm(<Form {...common} />);
  const adder = (what: string, add: () => void) =>
    curator && (
      <Button compact variant="quiet" icon="plus" label={`Add a ${what}`} onClick={add}>
        Add
      </Button>
    );

  function linked(link: ConceptLink, term: string, remove: Edit) {
    const own = link.scheme === scheme.id;
    return (
      <Fact
        key={`${term} ${link.scheme}/${link.id}`}
        term={term}
        name={`the link to ${link.label}`}
        onRemove={edit(remove)}
        onEdit={own ? () => setForm(<CostForm {...common} link={link} />) : undefined}
      >
        <Link to={links.concept(link.scheme, link.id)}>{link.label}</Link>{" "}
        {!own && <span className="muted">in {link.scheme}</span>}
        {link.cost !== null && <span className="chip">cost {link.cost}</span>}
      </Fact>
    );
  }

  const tag = (language: string) =>
    language && language !== scheme.language && <span className="chip">{language}</span>;
  return (
    <article className="stack" aria-label={label}>
      <header className="stack tight">
        {concept.breadcrumbs
          .filter((route) => route.length > 1)
          .map((route) => (
            <p key={route.map((each) => each.id).join(" ")} className="small muted schemes-crumbs">
              {route.slice(0, -1).map((each) => (
                <Fragment key={each.id}>
                  <Link to={links.concept(scheme.id, each.id)}>{each.label}</Link> ›{" "}
                </Fragment>
              ))}
            </p>
          ))}
        <h2 className="schemes-title">{label}</h2>
        <p className="row small schemes-elsewhere">
          {uses.map((use) => (
            <Used key={JSON.stringify(use)} {...use} concept={id} />
          ))}
          <Link to={links.node(`Concept:${scheme.id}/${id}`)}>See it in the graph</Link>
          <Link to={hrefWith({ tab: "history", of: id })}>Its history</Link>
        </p>
      </header>
      {concept.deprecated && (
        <Notice tone="warning">
          This concept is deprecated.{concept.replacedBy.length > 0 && " Use instead:"}
          {concept.replacedBy.map((each, index) => (
            <Fragment key={each.id}>
              {index ? " or " : " "}
              <Link to={links.concept(scheme.id, each.id)}>{each.label}</Link>
            </Fragment>
          ))}
        </Notice>
      )}
      {curator && (
        <div className="row">
          {concept.deprecated ? (
            <Button compact icon="undo" onClick={edit({ reinstate: { concept: id } })}>
              Reinstate
            </Button>
          ) : (
            <>
              <Button
                compact
                icon="plus"
                onClick={() => setForm(<CreateForm scheme={scheme.id} parent={concept} onClose={common.onClose} />)}
              >
                New concept under it
              </Button>
              <Button compact onClick={opens(MoveForm)}>
                Move
              </Button>
              <Button compact onClick={opens(MergeForm)}>
                Merge
              </Button>
              <Button compact onClick={opens(SplitForm)}>
                Split
              </Button>
              <Button compact onClick={opens(DeprecateForm)}>
                Deprecate
              </Button>
            </>
          )}
          <Button compact variant="danger" onClick={opens(DeleteForm)}>
            Delete
          </Button>
        </div>
      )}
      <div className="schemes-sheets">
        <div className="stack">
          <Panel title="Names" actions={adder("name", opens(LabelForm))}>
            <dl className="schemes-facts">
              {concept.labels.map((each) => (
                <Fact
                  key={JSON.stringify(each)}
                  term={LABEL_KINDS[each.kind] ?? each.kind}
                  name={`the name ${each.text}`}
                  onEdit={() => setForm(<LabelForm {...common} label={each} />)}
                  onRemove={
                    each.text === label
                      ? undefined
                      : edit({ removeLabel: { concept: id, text: each.text, language: each.language } })
                  }
                >
                  {each.text} {tag(each.language)}
                </Fact>
              ))}
              {(curator || concept.notation) && (
                <Fact term="Code" name="the code" onEdit={opens(CodeForm)}>
                  {concept.notation ?? <span className="muted">None</span>}
                </Fact>
              )}
              <Fact term="Id" name="the id">
                {id}
              </Fact>
            </dl>
          </Panel>
          <Panel title="Links" actions={adder("link", opens(LinkForm))}>
            {concept.broaderLinks.length + concept.relatedLinks.length + concept.mappings.length ? (
              <dl className="schemes-facts">
                {concept.broaderLinks.map((link) =>
                  linked(link, "Broader", { removeParent: { concept: id, parent: link.id } }),
                )}
                {concept.relatedLinks.map((link) =>
                  linked(link, "Related", { unrelate: { concept: id, other: link.id } }),
                )}
                {concept.mappings.map((link) =>
                  linked(link, `${titled(link.kind ?? "")} match`, {
                    unmapConcept: { concept: id, targetScheme: link.scheme, target: link.id },
                  }),
                )}
              </dl>
            ) : (
              <p className="small muted">It has no broader or related concept.</p>
            )}
          </Panel>
          <Panel
            title="Notes"
            actions={adder("note", () => setForm(<NoteForm {...common} language={scheme.language} />))}
          >
            {concept.notes.length ? (
              <dl className="schemes-facts">
                {concept.notes.map((note) => (
                  <Fact
                    key={JSON.stringify(note)}
                    term={titled(note.kind)}
                    name={`the ${note.kind} note`}
                    onEdit={() => setForm(<NoteForm {...common} note={note} language={scheme.language} />)}
                  >
                    {note.text} {tag(note.language)}
                  </Fact>
                ))}
              </dl>
            ) : (
              <p className="small muted">None yet. A scope note tells cataloguers when to use it.</p>
            )}
          </Panel>
        </div>
        <Closeness concept={concept} />
      </div>
      <Resources scheme={scheme.id} concept={id} />
      {form}
    </article>
  );
}

function Used({ collection, field, concept }: { collection: string; field: string; concept: string }) {
  const where = [{ field, concept }];
  const total = useQuery(Usage, { collection, where }, { keep: false }).data?.collection?.records.totalCount;
  return (
    <Link to={links.browse(collection, where)} title={`With this concept, or one under it, as their ${field}`}>
      {total === undefined ? "Records" : count(total, "record")} in {collection}
    </Link>
  );
}

function Fact(props: { term: string; name: string; onEdit?: () => void; onRemove?: () => void; children: ReactNode }) {
  const { term, name, onEdit, onRemove, children } = props;
  const curator = useCurator();
  return (
    <div>
      <dt>{term}</dt>
      <dd>
        <span className="grow">{children}</span>
        {curator && onRemove && (
          <Button compact variant="quiet" icon="close" label={`Remove ${name}`} onClick={onRemove} />
        )}
        {curator && onEdit && <Button compact variant="quiet" icon="edit" label={`Change ${name}`} onClick={onEdit} />}
      </dd>
    </div>
  );
}
