import { graphql, request, type VariablesOf } from "@/api/client";
import { DifferenceFields, ImpactFields } from "./changes";

const ChangeFields = graphql(
  `fragment ChangeFields on Change {
    revision summary difference { ...DifferenceFields } impact @include(if: $preview) { ...ImpactFields }
  }`,
  [DifferenceFields, ImpactFields],
);
const EditScheme = graphql(
  `mutation EditScheme($scheme: ID!, $edits: [SchemeEdit!]!, $seen: Int, $preview: Boolean!, $comment: String!) {
    change: editScheme(scheme: $scheme, edits: $edits, expectedRevision: $seen, preview: $preview, comment: $comment) {
      ...ChangeFields
    }
  }`,
  [ChangeFields],
);
const Repair = graphql(
  `mutation Repair($scheme: ID!, $findings: [ID!]!, $seen: Int, $preview: Boolean!, $comment: String!) {
    change: repair(scheme: $scheme, findings: $findings, expectedRevision: $seen, preview: $preview, comment: $comment) {
      ...ChangeFields
    }
  }`,
  [ChangeFields],
);
const DeleteScheme = graphql(
  `mutation DeleteScheme($scheme: ID!, $seen: Int, $preview: Boolean!, $comment: String!) {
    change: deleteScheme(scheme: $scheme, expectedRevision: $seen, preview: $preview, comment: $comment) { ...ChangeFields }
  }`,
  [ChangeFields],
);
const Undo = graphql(
  `mutation Undo($undo: Int!, $preview: Boolean!, $comment: String!) {
    change: undo(revision: $undo, preview: $preview, comment: $comment) { ...ChangeFields }
  }`,
  [ChangeFields],
);

export type Edit = VariablesOf<typeof EditScheme>["edits"][number];
export type Proposal =
  | { scheme: string; edits: Edit[] }
  | { scheme: string; findings: string[] }
  | { deleteScheme: string }
  | { undo: number };

/** Preview a change, or make it if the workspace is still at the revision `seen`. */
export async function send(proposal: Proposal, seen: number, preview: boolean, comment = "") {
  const how = { preview, comment };
  if ("undo" in proposal) return (await request(Undo, { ...proposal, ...how })).change;
  if ("edits" in proposal) return (await request(EditScheme, { ...proposal, ...how, seen })).change;
  if ("findings" in proposal) return (await request(Repair, { ...proposal, ...how, seen })).change;
  return (await request(DeleteScheme, { scheme: proposal.deleteScheme, ...how, seen })).change;
}
