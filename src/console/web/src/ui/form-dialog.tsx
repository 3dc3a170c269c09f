import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Dialog } from "./dialog";
import { submitting } from "./field";
import { useAction } from "./hooks";
import { ErrorNotice } from "./status";

interface Props {
  title: string;
  /** The label of the button that submits. */
  action: string;
  /** If it fails, the dialog shows why. Closing it on success is the caller's part. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  wide?: boolean;
  children: ComponentChildren;
}

export function FormDialog({ title, action, onSubmit, onClose, wide, children }: Props) {
  const form = useId();
  const { busy, error, run } = useAction();
  const footer = (
    <>
      <ErrorNotice message={error} />
      <button type="button" class="button" onClick={onClose}>
        Cancel
      </button>
      <button form={form} class="button primary" disabled={busy}>
        {action}
      </button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} wide={wide} footer={footer}>
      <form id={form} class="stack" onSubmit={submitting(() => run(onSubmit))}>
        {children}
      </form>
    </Dialog>
  );
}
