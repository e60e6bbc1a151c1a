import "./topics.css";
import type { ReactNode } from "react";
import { Link, links } from "@/router";
import { caption } from "@/ui";
import type { Hit } from "./view";

/** A record that was found, with the passage that shows why. */
export function Finding({ collection, hit, children }: { collection: string; hit: Hit; children?: ReactNode }) {
  const { licence, format } = hit.desirability;
  const terms = [format, licence].filter((each) => each !== "unknown").join(" · ");
  const passage = hit.snippetParts.map(({ text }) => text).join("");
  return (
    <article className="topics-hit">
      <div className="stack tight">
        <h3>
          <Link to={links.record(collection, hit.id)}>{hit.record.title}</Link>
        </h3>
        {passage !== hit.record.title && (
          <p>
            {hit.snippetParts.map(({ text, matched }, place) => (matched ? <mark key={place}>{text}</mark> : text))}
          </p>
        )}
        <p className="small muted">{terms || caption(hit.record)}</p>
      </div>
      {children}
    </article>
  );
}
