import { graphql, refresh, request } from "@/api/client";
import { toast, toastError } from "./toast";

const Undo = graphql(`mutation Undo($revision: Int!) { undo(revision: $revision) { revision } }`);

export function offerUndo(revision: number | null, message = "Saved.") {
  if (revision === null) return toast("Nothing changed.");
  toast(message, { label: "Undo", run: () => request(Undo, { revision }).then(refresh, toastError) });
}
