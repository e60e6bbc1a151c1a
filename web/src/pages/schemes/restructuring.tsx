/** Forms that make, move, merge and retire concepts. */
import { useState } from "react";
import { Checkbox, Input, type Option, Options, Select } from "@/ui";
import { showConcept, slug } from "./concept";
import { ConceptChoice, EditDialog, useValues } from "./form";
import type { FormProps } from "./wording";

export function CreateForm({ scheme, parent, onClose }: { scheme: string; parent?: Option; onClose: () => void }) {
  const [{ label, id, notation }, bind] = useValues({ label: "", id: "", notation: "" });
  const concept = id.trim() || slug(label);
  const edits = [{ createConcept: { concept, label, notation: notation || null, parents: parent ? [parent.id] : [] } }];
  return (
    <EditDialog
      title={parent ? `A new concept under ${parent.label}` : "A new top concept"}
      {...{ scheme, edits, onClose }}
      onMade={() => showConcept(concept)}
    >
      <Input label="Name" required {...bind("label")} />
      <Input label="Code (optional)" {...bind("notation")} />
      <Input
        label="Id (optional)"
        placeholder={slug(label)}
        hint="Files and links use it, and it never changes."
        {...bind("id")}
      />
    </EditDialog>
  );
}

export function MoveForm({ concept: { id, label, scheme, broaderLinks }, onClose }: FormProps) {
  const [to, setTo] = useState<Option>();
  const [top, setTop] = useState(false);
  const [{ from }, bind] = useValues({ from: broaderLinks[0]?.id ?? "" });
  const edits =
    to || top ? [{ move: { concept: id, ...(!top && { to: to?.id, fromParent: from || null }) } }] : undefined;
  return (
    <EditDialog title={`Move ${label}`} {...{ scheme, edits, onClose }}>
      {!top && (
        <ConceptChoice
          scheme={scheme}
          label="Put it under"
          hint="Everything under it moves too."
          value={to}
          onChange={setTo}
        />
      )}
      {broaderLinks.length > 0 && (
        <Checkbox label="Make it a top concept" checked={top} onChange={(event) => setTop(event.target.checked)} />
      )}
      {broaderLinks.length > 1 && !top && (
        <Select label="Take it from" {...bind("from")}>
          <Options of={Object.fromEntries(broaderLinks.map((link) => [link.id, link.label]))} />
        </Select>
      )}
    </EditDialog>
  );
}

export function MergeForm({ concept: { id, label, scheme }, onClose }: FormProps) {
  const [into, setInto] = useState<Option>();
  return (
    <EditDialog
      title={`Merge ${label}`}
      {...{ scheme, onClose }}
      edits={into && [{ merge: { concept: id, into: into.id } }]}
      onMade={() => showConcept(into?.id ?? id)}
    >
      <ConceptChoice
        scheme={scheme}
        label="Merge it into"
        hint="That concept takes its records, links, names and notes. The old name and id will lead there."
        value={into}
        onChange={setInto}
      />
    </EditDialog>
  );
}

export function DeprecateForm({ concept: { id, label, scheme }, onClose }: FormProps) {
  const [replacement, setReplacement] = useState<Option>();
  return (
    <EditDialog
      title={`Deprecate ${label}`}
      {...{ scheme, onClose }}
      edits={[{ deprecate: { concept: id, replacement: replacement?.id } }]}
    >
      <p className="muted">It will be marked as no longer to be used. You can reinstate it later.</p>
      <ConceptChoice
        scheme={scheme}
        label="Use instead (optional)"
        hint="Its records go to this concept."
        value={replacement}
        onChange={setReplacement}
      />
    </EditDialog>
  );
}

export function DeleteForm({ concept: { id, label, scheme, broaderLinks }, onClose }: FormProps) {
  const [force, setForce] = useState(false);
  return (
    <EditDialog
      title={`Delete ${label}`}
      {...{ scheme, onClose }}
      edits={[{ deleteConcept: { concept: id, force } }]}
      onMade={() => showConcept(broaderLinks[0]?.id ?? null)}
    >
      <p className="muted">
        The concepts under it move up. If records use it, merging or deprecating it is usually better.
      </p>
      <Checkbox
        label="Delete it even if records use it. They keep it as an unmatched term."
        checked={force}
        onChange={(event) => setForce(event.target.checked)}
      />
    </EditDialog>
  );
}
