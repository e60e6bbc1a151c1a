/** Forms for a concept's names, notes and links. */
import { useState } from "react";
import { useWorkspace } from "@/api/workspace";
import { Input, type Option, Options, Select, TextArea } from "@/ui";
import type { Concept, ConceptLink } from "./concept";
import { COST, ConceptChoice, costOf, EditDialog, useValues } from "./form";
import type { Edit } from "./proposals";

export interface FormProps {
  concept: Concept;
  onClose: () => void;
}

export const LABEL_KINDS: Record<string, string> = {
  preferred: "Preferred",
  alternative: "Alternative",
  hidden: "Hidden",
};
const NOTE_KINDS = ["scope", "definition", "example", "history", "editorial", "change", "note"];
const MATCH_KINDS = ["exact", "close", "broad", "narrow", "related"];
const LANGUAGE = { label: "Language", placeholder: "The scheme’s own, or a tag such as cy" };
const LINK_COST = {
  ...COST,
  label: "Cost of this link",
  hint: "0 makes the two the same, and 1 leaves nothing in common. Leave it empty to use the scheme’s costs.",
};

export function LabelForm({ concept, label, onClose }: FormProps & { label?: Concept["labels"][number] }) {
  const [values, bind] = useValues(label ?? { text: "", kind: "alternative", language: "" });
  const setLabel = { concept: concept.id, ...values, language: values.language || (label ? "" : null) };
  const replaced = label && (label.kind !== "preferred" || label.language !== values.language);
  const old = replaced ? [{ removeLabel: { concept: concept.id, text: label.text, language: label.language } }] : [];
  return (
    <EditDialog
      title={label ? "Change a name" : "Add a name"}
      scheme={concept.scheme}
      edits={[...old, { setLabel }]}
      onClose={onClose}
    >
      <Input label="Name" required {...bind("text")} />
      <Select
        label="Kind"
        {...bind("kind")}
        hint="Searches and imports find every kind. An old preferred name stays as a hidden one."
      >
        <Options of={LABEL_KINDS} />
      </Select>
      <Input {...LANGUAGE} {...bind("language")} />
    </EditDialog>
  );
}

/** The edit replaces all the notes of one kind and language, so the form starts from them all. */
export function NoteForm({
  concept,
  note,
  language,
  onClose,
}: FormProps & { note?: Concept["notes"][number]; language: string }) {
  const [values, bind] = useValues({
    kind: note?.kind ?? NOTE_KINDS.find((kind) => concept.notes.every((it) => it.kind !== kind)) ?? "note",
    language: note?.language ?? language,
  });
  const [typed, setTyped] = useState<string>();
  const held = concept.notes.filter((it) => it.kind === values.kind && it.language === values.language);
  const text = typed ?? held.map((it) => it.text).join("\n\n");
  return (
    <EditDialog
      title={note ? "Change a note" : "Add a note"}
      scheme={concept.scheme}
      edits={[{ annotate: { concept: concept.id, text, ...values } }]}
      onClose={onClose}
    >
      <TextArea
        label="Note"
        rows={5}
        value={text}
        onChange={(event) => setTyped(event.target.value)}
        hint={held.length > 0 && "This replaces the note of this kind and language. Empty it to remove the note."}
      />
      <Select label="Kind" disabled={!!note} {...bind("kind")}>
        <Options of={NOTE_KINDS} />
      </Select>
      <Input label="Language" disabled={!!note} {...bind("language")} />
    </EditDialog>
  );
}

export function CodeForm({ concept, onClose }: FormProps) {
  const [{ notation }, bind] = useValues({ notation: concept.notation ?? "" });
  return (
    <EditDialog
      title="Change the code"
      scheme={concept.scheme}
      edits={[{ setNotation: { concept: concept.id, notation: notation || null } }]}
      onClose={onClose}
    >
      <Input label="Code" hint="Its notation, such as 4.512. Leave it empty for none." {...bind("notation")} />
    </EditDialog>
  );
}

export function LinkForm({ concept: { id: concept, scheme }, onClose }: FormProps) {
  const others = useWorkspace().schemes.filter(({ id }) => id !== scheme);
  const [values, bind] = useValues({ sort: "related", cost: "", match: "exact", scheme: others[0]?.id ?? "" });
  const [picked, setPicked] = useState<Option & { within: string }>();
  const mapping = values.sort === "mapping";
  const within = mapping ? values.scheme : scheme;
  const other = picked?.within === within ? picked : undefined;
  const cost = costOf(values.cost);

  function edit({ id }: Option): Edit {
    if (mapping) return { mapConcept: { concept, targetScheme: within, target: id, kind: values.match } };
    return values.sort === "related"
      ? { relate: { concept, other: id, cost } }
      : { addParent: { concept, parent: id, cost } };
  }

  return (
    <EditDialog title="Add a link" scheme={scheme} edits={other && [edit(other)]} onClose={onClose}>
      <Select label="Kind of link" {...bind("sort")}>
        <Options
          of={{
            related: "To a related concept",
            parent: "To another broader concept",
            ...(others.length && { mapping: "To a match in another scheme" }),
          }}
        />
      </Select>
      {mapping && (
        <Select label="Other scheme" {...bind("scheme")}>
          <Options of={Object.fromEntries(others.map(({ id, title }) => [id, title]))} />
        </Select>
      )}
      <ConceptChoice
        scheme={within}
        label="Link to"
        value={other}
        onChange={(option) => setPicked(option && { ...option, within })}
      />
      {mapping ? (
        <Select label="Kind of match" {...bind("match")}>
          <Options of={MATCH_KINDS} />
        </Select>
      ) : (
        <Input {...LINK_COST} {...bind("cost")} />
      )}
    </EditDialog>
  );
}

export function CostForm({ concept, link, onClose }: FormProps & { link: ConceptLink }) {
  const [{ cost }, bind] = useValues({ cost: String(link.cost ?? "") });
  const edits = [{ setLinkCost: { concept: concept.id, other: link.id, cost: costOf(cost) } }];
  return (
    <EditDialog title={`${concept.label} and ${link.label}`} scheme={concept.scheme} edits={edits} onClose={onClose}>
      <Input {...LINK_COST} {...bind("cost")} />
    </EditDialog>
  );
}
