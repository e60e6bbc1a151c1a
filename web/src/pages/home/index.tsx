import "./home.css";
import { lazy } from "react";
import { type Collection, useWorkspace } from "@/api/workspace";
import { count, titled } from "@/format";
import { pages } from "@/pages";
import { Link, links } from "@/router";
import { ButtonLink, Icon, NotAllowed, PageHeader, Samples, Swatch, useFieldColour } from "@/ui";
import { Starters } from "./Starters";

const Importer = lazy(() => import("../import/Importer"));

export default function Home() {
  const workspace = useWorkspace();
  const { collections, schemes, viewer } = workspace;
  if (!collections.length && (viewer.canAdminister || !schemes.length)) return <Welcome />;
  const records = collections.reduce((sum, each) => sum + each.recordCount, 0);
  const concepts = schemes.reduce((sum, each) => sum + each.conceptCount, 0);
  return (
    <>
      <PageHeader
        eyebrow="Your workspace"
        title="Find what is alike, and see why"
        actions={
          viewer.canAdminister && (
            <ButtonLink icon="upload" to="/import">
              Import a file
            </ButtonLink>
          )
        }
      >
        {count(records, "record")} in {count(collections.length, "collection")}
        {schemes.length > 0 && `, with ${count(concepts, "concept")} to describe them`}.{" "}
        {records > 0 && "Choose any record below to see what is like it. "}
        {!viewer.signedIn && "Sign in to see more than what is public."}
      </PageHeader>
      <div className="stack loose">
        {collections.slice(0, 1).map((collection) => (
          <Shelf key={collection.id} collection={collection} />
        ))}
        <section className="home-section stack">
          <h2>Things to try</h2>
          <div className="home-tiles">
            {pages
              .filter((page) => page.invitation && page.shown(workspace))
              .map(({ path, icon, label, invitation }) => (
                <Link key={path} to={path}>
                  <Icon name={icon} />
                  <h3>{label}</h3>
                  <p className="small muted">{invitation}</p>
                </Link>
              ))}
          </div>
        </section>
        {collections.slice(1).map((collection) => (
          <Shelf key={collection.id} collection={collection} />
        ))}
        <Schemes />
      </div>
    </>
  );
}

function Schemes() {
  const { schemes } = useWorkspace();
  if (!schemes.length) return null;
  return (
    <section className="home-section stack">
      <h2>Schemes</h2>
      <div className="home-tiles">
        {schemes.map(({ id, title, conceptCount, collections }) => (
          <Link key={id} to={links.concept(id)}>
            <Icon name="tree" />
            <h3>{titled(title || id)}</h3>
            <p className="small muted">
              {count(conceptCount, "concept")}
              {collections.length > 0 && `, used by ${collections.map(titled).join(", ")}`}
            </p>
          </Link>
        ))}
      </div>
    </section>
  );
}

function Shelf({ collection: { id, description, recordCount, fields, public: open } }: { collection: Collection }) {
  const colour = useFieldColour(id);
  const compared = fields.filter(({ weight }) => weight > 0);
  return (
    <section className="home-section stack" aria-label={titled(id)}>
      <div className="row spread">
        <div className="stack tight">
          <div className="row">
            <h2>{titled(id)}</h2>
            {!open && (
              <span className="chip">
                <Icon name="lock" />
                Private
              </span>
            )}
          </div>
          {description && <p className="muted">{description}</p>}
        </div>
        <ButtonLink to={links.browse(id)}>
          Browse {count(recordCount, "record")}
          <Icon name="arrow" />
        </ButtonLink>
      </div>
      <Samples collection={id} />
      {compared.length > 0 && (
        <p className="home-fields small muted">
          Compared on
          {compared.map(({ name }) => (
            <span key={name}>
              <Swatch colour={colour(name)} /> {titled(name)}
            </span>
          ))}
        </p>
      )}
    </section>
  );
}

function Welcome() {
  const { viewer, schemes } = useWorkspace();
  return (
    <div className="home-welcome">
      <PageHeader title={schemes.length ? "Now bring your records" : "Welcome to Kinpath"} graphql={false}>
        {schemes.length
          ? "A column that names concepts from a scheme below will be linked to it."
          : "Bring a table of objects, photographs or people, and see what is alike and why. If you have a thesaurus, bring that first."}
      </PageHeader>
      {viewer.canAdminister ? (
        <div className="stack loose">
          <Importer />
          <Schemes />
          <Starters />
        </div>
      ) : (
        <NotAllowed title="There is nothing here for you to see yet">
          To import a file or see private collections, open the sign-in link that Kinpath printed when it started, or
          use a token.
        </NotAllowed>
      )}
    </div>
  );
}
