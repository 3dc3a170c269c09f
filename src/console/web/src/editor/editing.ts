// What the editor's parts share.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Component, Site } from "../api/types";
import type { Drawing } from "../graph/drawing";
import type { Mistake } from "./mistakes";

/** Changes that name the same `field`, one after another, are undone together. */
export type Edit = (change: (drawing: Drawing) => Drawing, field?: string) => void;

export interface Editing {
  drawing: Drawing;
  edit: Edit;
  /** Selects a node or an edge, and brings it into view. */
  goTo: (key: string | null) => void;
  /** Adds the edge, or says why it cannot be. */
  connect: (from: string, to: string, onError: boolean) => void;
  mistakes: readonly Mistake[];
  components: readonly Component[];
  sites: readonly Site[];
}

export const EditingContext = createContext<Editing | null>(null);

export function useEditing(): Editing {
  const editing = useContext(EditingContext);
  if (!editing) throw new Error("This belongs inside the editor.");
  return editing;
}

/** Gives the message for each field of a node, an edge, or with null, the workflow. */
export function useErrors(at: string | null): (field: string) => string | undefined {
  const own = useEditing().mistakes.filter((mistake) => mistake.at === at);
  return (field) => own.find((mistake) => mistake.field === field)?.message;
}
