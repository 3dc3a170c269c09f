import type { ComponentChildren } from "preact";
import { IconButton } from "./icon";

interface Props {
  /** The id of the task that it describes, if it is not about the whole graph. */
  task?: string;
  badge?: ComponentChildren;
  onClose: () => void;
  children: ComponentChildren;
}

export function SidePanel({ task, badge, onClose, children }: Props) {
  return (
    <aside class="side-panel" aria-label={task === undefined ? "Overview" : `Task ${task}`}>
      {task !== undefined && (
        <header class="row">
          <h2 class="grow">{task}</h2>
          {badge}
          <IconButton icon="close" label="Back to the overview" onClick={onClose} />
        </header>
      )}
      {children}
    </aside>
  );
}
