import { useMemo } from "preact/hooks";
import type { Drawing } from "../graph/drawing";
import { createStore, useStore } from "../ui/store";
import type { Edit } from "./editing";
import { begin, record, redo, sealed, undo } from "./history";

export interface Draft {
  drawing: Drawing;
  canUndo: boolean;
  canRedo: boolean;
  edit: Edit;
  undo: () => void;
  redo: () => void;
  /** Ends the step that typing has been joining, and gives the drawing, even if it is not yet shown. */
  settle: () => Drawing;
}

/** The drawing being edited, with its history. */
export function useDraft(first: Drawing): Draft {
  const store = useMemo(() => createStore(begin(first)), [first]);
  const { past, present, future } = useStore(store);
  return {
    drawing: present,
    canUndo: past.length > 0,
    canRedo: future.length > 0,
    edit: (change, field) => store.set(record(store.get(), change(store.get().present), field)),
    undo: () => store.set(undo(store.get())),
    redo: () => store.set(redo(store.get())),
    settle() {
      store.set(sealed(store.get()));
      return store.get().present;
    },
  };
}
