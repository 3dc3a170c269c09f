import { type Drawing, findNode } from "../graph/drawing";
import { plural } from "../ui/format";
import { Icon } from "../ui/icon";
import { useEditing } from "./editing";
import { taskIds } from "./edits";
import type { Checked } from "./use-mistakes";

const MOST_LISTED = 50;

function placeName(drawing: Drawing, at: string | null): string {
  const name = (key: string | null) => findNode(drawing, key)?.task.id ?? "Workflow";
  const edge = drawing.edges.find(({ key }) => key === at);
  return edge ? `${name(edge.from)} → ${name(edge.to)}` : name(at);
}

function argumentIn(field: string | null): string {
  const name = /^component_values\.(.+)/.exec(field ?? "")?.[1];
  return name ? ` · ${name}` : "";
}

function summaryOf({ mistakes, isPending, failure }: Checked, taskCount: number): string {
  if (mistakes.length) return plural(mistakes.length, "mistake");
  if (taskCount === 0) return "No tasks yet";
  if (isPending) return "Checking…";
  return failure ? `Not checked: ${failure}` : "No mistakes";
}

export function MistakeList({ checked }: { checked: Checked }) {
  const { drawing, goTo } = useEditing();
  const { mistakes, isPending, failure } = checked;
  const taskCount = taskIds(drawing).length;
  const isClean = taskCount > 0 && !mistakes.length && !isPending && !failure;
  return (
    <section class="mistakes" aria-label="Mistakes" aria-busy={isPending}>
      <h2
        class={`row ${mistakes.length ? "tone-bad" : isClean ? "tone-good" : "tone-plain"}`}
        aria-live="polite"
      >
        {mistakes.length > 0 && <Icon name="warning" />}
        {isClean && <Icon name="check" />}
        {summaryOf(checked, taskCount)}
      </h2>
      <ul>
        {mistakes.slice(0, MOST_LISTED).map(({ at, field, message }, index) => (
          <li key={index}>
            <button type="button" onClick={() => goTo(at)}>
              <strong>
                {placeName(drawing, at)}
                {argumentIn(field)}
              </strong>{" "}
              {message}
            </button>
          </li>
        ))}
        {mistakes.length > MOST_LISTED && (
          <li class="hint">and {mistakes.length - MOST_LISTED} more</li>
        )}
      </ul>
    </section>
  );
}
