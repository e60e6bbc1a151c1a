/** Every change goes through here: it is previewed, and then made against the revision that was previewed. */
import "./schemes.css";
import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { cache, queryOptions, refresh } from "@/api/client";
import { ApiError } from "@/api/http";
import { useWorkspace, type Workspace, WorkspaceQuery } from "@/api/workspace";
import { href } from "@/router";
import { Button, ButtonLink, Dialog, Input, Loading, Notice, toast } from "@/ui";
import { Changes, Effect } from "./changes";
import { type Proposal, send } from "./proposals";

type Propose = (proposal: Proposal, onMade?: () => void) => void;
const Proposing = createContext<Propose>(() => {});
export const usePropose = () => use(Proposing);

/** `testable` says whether a preview offers to evaluate its edit first. */
export function Reviewing({ testable = true, children }: { testable?: boolean; children: ReactNode }) {
  const [pending, setPending] = useState<{ proposal: Proposal; onMade?: () => void }>();
  const propose: Propose = (proposal, onMade) => setPending({ proposal, onMade });
  return (
    <Proposing value={propose}>
      {children}
      {pending && <Review {...pending} testable={testable} onClose={() => setPending(undefined)} />}
    </Proposing>
  );
}

interface Props {
  proposal: Proposal;
  testable: boolean;
  onMade?: () => void;
  onClose: () => void;
}

function Review({ proposal, testable, onMade, onClose }: Props) {
  const propose = usePropose();
  const { revision } = useWorkspace();
  const [seen] = useState(revision);
  const [comment, setComment] = useState("");
  const preview = useMutation({ mutationFn: (seen: number) => send(proposal, seen, true) });
  const commit = useMutation({
    mutationFn: () => send(proposal, preview.variables ?? seen, false, comment),
    async onSuccess({ summary, revision }) {
      await refresh();
      onClose();
      onMade?.();
      toast(summary, revision === null ? undefined : { label: "Undo", run: () => propose({ undo: revision }) });
    },
  });
  useEffect(() => preview.mutate(seen), [seen, preview.mutate]);

  const error = commit.error ?? preview.error;
  const stale = error instanceof ApiError && error.code === "CONFLICT" && !("undo" in proposal);
  const change = error ? undefined : preview.data;
  const empty = change?.difference.tallies.length === 0;
  const ready = !!change && !empty && !commit.isPending;

  async function again() {
    commit.reset();
    preview.reset();
    await refresh();
    preview.mutate(cache.getQueryData<Workspace>(queryOptions(WorkspaceQuery, {}).queryKey)?.revision ?? seen);
  }

  const [affected] = change?.impact?.collections.toSorted((a, b) => b.recordCount - a.recordCount) ?? [];
  const actions = (
    <>
      {testable && "edits" in proposal && affected && !empty && (
        <ButtonLink
          icon="chart"
          to={href("/evaluation", { collection: affected.id, setup: JSON.stringify({ edit: proposal }) })}
        >
          Would it help?
        </ButtonLink>
      )}
      <span className="grow" />
      <Button onClick={onClose}>Go back</Button>
      {error ? (
        <Button variant={stale ? "primary" : undefined} onClick={again}>
          {stale ? "Preview it on the latest" : "Try again"}
        </Button>
      ) : (
        <Button type="submit" variant="primary" disabled={!ready}>
          {commit.isPending ? "Making the change…" : "Make this change"}
        </Button>
      )}
    </>
  );
  const title = stale
    ? "Something changed while you were working"
    : error
      ? "This change cannot be made"
      : "Check before you change it";
  return (
    <Dialog title={title} wide={!error} onClose={onClose} onSubmit={() => ready && commit.mutate()} actions={actions}>
      <div className="stack schemes-review">
        {error && <Notice tone="danger">{error.message}</Notice>}
        {stale && (
          <p className="muted">
            Your change has not been made, and you need not type it again. See what it would do now, then decide.
          </p>
        )}
        {!error && !change && <Loading>Working out the effect…</Loading>}
        {empty && <Notice>That would change nothing: the scheme is already like this.</Notice>}
        {change && !empty && (
          <>
            <Notice>
              <b>Not saved yet.</b> History will say: {change.summary}
            </Notice>
            <div className="schemes-halves">
              <section className="stack">
                <h3>What changes</h3>
                <Changes difference={change.difference} />
                <Input
                  label="Why? (optional, kept in the history)"
                  value={comment}
                  onChange={(event) => setComment(event.target.value)}
                />
              </section>
              <section className="stack">
                <h3>Effect on records and rankings</h3>
                {change.impact && <Effect impact={change.impact} />}
              </section>
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
