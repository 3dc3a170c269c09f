import { type DrawnNode, findNode, kindOf } from "../../graph/drawing";
import { capitalised } from "../../ui/format";
import { IconButton } from "../../ui/icon";
import { ErrorNotice } from "../../ui/status";
import { type Editing, useEditing } from "../editing";
import { remove } from "../edits";
import { CONTROLS, componentPiece } from "../pieces";
import { EdgeForm } from "./edge-form";
import { NodeForm, hasField } from "./node-form";
import { WorkflowForm } from "./workflow-form";

function headingOf(
  node: DrawnNode,
  { components }: Editing,
): { name: string; description?: string } {
  const { component, type = "command" } = node.task;
  const control = CONTROLS.find(({ kind }) => kind === kindOf(node));
  const known = components.find(({ name }) => name === component);
  return (
    control ?? (known ? componentPiece(known) : { name: component ?? capitalised(`${type} task`) })
  );
}

/** The form for the selected node or edge, or for the workflow if there is none. */
export function Panel({ selected }: { selected: string | null }) {
  const editing = useEditing();
  const { drawing, edit, goTo, mistakes } = editing;
  const node = findNode(drawing, selected);
  const edge = drawing.edges.find(({ key }) => key === selected);
  const key = (node ?? edge)?.key ?? null;
  const { name, description } = node
    ? headingOf(node, editing)
    : { name: edge ? "Connection" : "Workflow", description: undefined };
  const unplaced = mistakes.filter(
    ({ at, field }) => at === key && !edge && !(node && field && hasField(node, field)),
  );
  return (
    <aside class="panel stack" aria-label="Details">
      <header>
        <div class="row">
          <h2 class="grow">{name}</h2>
          {key && (
            <>
              <IconButton
                icon="trash"
                label="Delete"
                onClick={() => edit((last) => remove(last, key))}
              />
              <IconButton icon="close" label="Back to the workflow" onClick={() => goTo(null)} />
            </>
          )}
        </div>
        {description && <p class="hint">{description}</p>}
      </header>
      <ErrorNotice message={unplaced.map(({ message }) => message).join("\n")} />
      {node ? <NodeForm node={node} /> : edge ? <EdgeForm edge={edge} /> : <WorkflowForm />}
    </aside>
  );
}
