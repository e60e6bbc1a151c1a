import { useState } from "react";
import { shownQueries } from "@/api/client";
import { href } from "@/router";
import { Button, ButtonLink } from "./Button";
import { Dialog } from "./Dialog";

type Shown = ReturnType<typeof shownQueries>;

export function ShowGraphQL() {
  const [queries, setQueries] = useState<Shown | null>(null);
  return (
    <>
      <span className="on-wide-screens">
        <Button variant="quiet" icon="code" onClick={() => setQueries(shownQueries())}>
          Show this as GraphQL
        </Button>
      </span>
      {queries && (
        <Dialog title="This view as GraphQL" wide onClose={() => setQueries(null)}>
          <p className="muted">
            {queries.length
              ? "Post any of these to /graphql from your own site or script to get what this view shows."
              : "This view has not asked for anything yet."}
          </p>
          {queries.map(({ query, variables }, index) => {
            const values = JSON.stringify(variables, null, 2);
            return (
              <details key={query + values} className="as-graphql" open={index === 0}>
                <summary>{/query (\w+)/.exec(query)?.[1] ?? "Query"}</summary>
                <div className="stack tight">
                  <div className="row">
                    <ButtonLink compact icon="arrow" to={href("/api-explorer", { query, variables: values })}>
                      Run it on the API page
                    </ButtonLink>
                  </div>
                  <pre>{query}</pre>
                  {values !== "{}" && <pre>{values}</pre>}
                </div>
              </details>
            );
          })}
        </Dialog>
      )}
    </>
  );
}
