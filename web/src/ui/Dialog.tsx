import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button } from "./Button";
import { Notice } from "./Notice";

interface Props {
  title: string;
  onClose: () => void;
  /** Called by Enter in an input, and by a button of `type="submit"`. */
  onSubmit?: () => void;
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, onSubmit, actions, wide, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    return () => dialog?.close(); // which gives the focus back
  }, []);
  return (
    <dialog
      ref={ref}
      className={wide ? "dialog wide" : "dialog"}
      aria-labelledby={id}
      onCancel={(event) => event.target === ref.current && onClose()}
    >
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit?.();
        }}
      >
        <div className="row">
          <h2 id={id} className="grow">
            {title}
          </h2>
          <Button variant="quiet" icon="close" label="Close" onClick={onClose} />
        </div>
        {children}
        {actions && <footer className="row">{actions}</footer>}
      </form>
    </dialog>
  );
}

interface FormProps extends Omit<Props, "actions"> {
  /** The words on the button that submits it. */
  action: string;
  /** Whether that destroys something. */
  danger?: boolean;
  /** The work that submitting starts. */
  job?: { isPending: boolean; error: Error | null };
}

/** A dialog that ends in one action, and says so if that fails. */
export function FormDialog({ action, danger, job, children, ...dialog }: FormProps) {
  const actions = (
    <>
      <Button onClick={dialog.onClose}>{danger ? "Keep it" : "Cancel"}</Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={job?.isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} actions={actions}>
      {children}
      {job?.error && <Notice tone="danger">{job.error.message}</Notice>}
    </Dialog>
  );
}
