/** The parts that the editor's forms are made of. */
import { type ChangeEvent, type ReactNode, useRef, useState } from "react";
import { Button, ConceptPicker, Dialog, type Option, Removable } from "@/ui";
import type { Edit } from "./proposals";
import { usePropose } from "./Review";

/** A form's values, and `bind(name)` for the props of the control that edits one. */
export function useValues<Values extends Record<string, string>>(initial: Values) {
  const [values, setValues] = useState(initial);
  const bind = (name: keyof Values) => ({
    value: values[name],
    onChange: ({ target: { value } }: ChangeEvent<{ value: string }>) =>
      setValues((old) => ({ ...old, [name]: value })),
  });
  return [values, bind] as const;
}

export const costOf = (typed: string) => (typed === "" ? null : Number(typed));
export const COST = { type: "number", min: 0, step: "any" };

interface Props {
  title: string;
  scheme: string;
  /** Nothing until the form is complete. */
  edits: Edit[] | undefined;
  onClose: () => void;
  onMade?: () => void;
  children: ReactNode;
}

/** A form that leads to a preview. It stays open behind that, so going back loses nothing. */
export function EditDialog({ title, scheme, edits, onClose, onMade, children }: Props) {
  const propose = usePropose();

  function made() {
    onClose();
    onMade?.();
  }

  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={() => edits && propose({ scheme, edits }, made)}
      actions={
        <Button type="submit" variant="primary" disabled={!edits}>
          Preview
        </Button>
      }
    >
      {children}
    </Dialog>
  );
}

interface ChoiceProps {
  scheme: string;
  label: string;
  hint?: string;
  value: Option | undefined;
  onChange: (value: Option | undefined) => void;
}

export function ConceptChoice({ value, onChange, ...picker }: ChoiceProps) {
  const box = useRef<HTMLDivElement>(null);
  const clear = () => {
    onChange(undefined);
    box.current?.querySelector("input")?.focus();
  };
  return (
    <div className="stack tight" ref={box}>
      <ConceptPicker {...picker} onPick={onChange} />
      {value && (
        <div>
          <Removable onRemove={clear}>{[value.detail, value.label].filter(Boolean).join(" › ")}</Removable>
        </div>
      )}
    </div>
  );
}
