import { links, navigate } from "@/router";
import { Button, Notice } from "@/ui";
import { usePropose } from "../schemes/Review";
import { keep, useSetup } from "./setup";

/** Says that an edit is on trial, and leads back to its preview, where it can be made. */
export function PendingEdit() {
  const [{ edit, ...rest }] = useSetup();
  const propose = usePropose();
  if (!edit) return null;
  return (
    <Notice>
      <div className="row spread">
        <p>
          <b>After</b> includes your edit to the scheme “{edit.scheme}”, which is not saved yet.
        </p>
        <div className="row">
          <Button compact onClick={() => propose(edit, () => navigate(links.concept(edit.scheme)))}>
            Review and make it
          </Button>
          <Button compact variant="quiet" icon="close" onClick={() => keep(rest, false)}>
            Discard it
          </Button>
        </div>
      </div>
    </Notice>
  );
}
