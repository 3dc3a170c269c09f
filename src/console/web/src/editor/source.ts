// What the editor opens.
import { api } from "../api/client";
import type { ParameterValues, SavedWorkflow, Workflow } from "../api/types";
import type { Drawing } from "../graph/drawing";
import { draw } from "../graph/layout";

export type Source = { kind: "new" } | { kind: "saved" | "copy" | "job"; id: number };

export interface Opened {
  drawing: Drawing;
  /** What saving replaces. Without it, saving makes a new workflow. */
  saved?: SavedWorkflow;
  /** Offered when it is run. */
  values?: ParameterValues;
}

export const UNTITLED = "Untitled workflow";

export function copyName(name = UNTITLED): string {
  return `${name} (copy)`;
}

export function drawIn(folder: string | null, workflow: Workflow): Drawing {
  return { ...draw(workflow), folder };
}

export async function open(source: Source, userName: string): Promise<Opened> {
  if (source.kind === "new") return { drawing: drawIn(null, { name: UNTITLED, tasks: [] }) };
  if (source.kind === "job") {
    const { workflow, folder, parameters } = await api.jobWorkflow(source.id);
    return { drawing: drawIn(folder, workflow), values: parameters };
  }
  const saved = await api.workflow(source.id);
  const { workflow, folder, owner } = saved;
  if (source.kind === "saved" && owner === userName)
    return { drawing: drawIn(folder, workflow), saved };
  // Another's folder is in their workspace, where a copy cannot look.
  const ownFolder = owner === userName ? folder : null;
  return { drawing: drawIn(ownFolder, { ...workflow, name: copyName(workflow.name) }) };
}
