// A node's edges, for the keyboard, and for graphs whose ends are too far apart to drag between.
import { useState } from "preact/hooks";
import { END, START, findNode, idIn, kindOf } from "../../graph/drawing";
import { SelectField } from "../../ui/field";
import { IconButton } from "../../ui/icon";
import { useEditing } from "../editing";
import { Section } from "./fields";
import { type NodeProps, useTask } from "./use-task";

const MOST_LISTED = 12;

function NewConnection({ node }: NodeProps) {
  const { drawing, connect } = useEditing();
  const [to, setTo] = useState("");
  const targets = drawing.nodes.filter(({ key }) => key !== node.key && key !== START);
  return (
    <div class="row panel-connect">
      <SelectField
        label="Connect to"
        value={to}
        options={[["", "Choose…"], ...targets.map(({ key, task }) => [key, task.id] as const)]}
        onChange={setTo}
      />
      <button
        type="button"
        class="button"
        disabled={!targets.some(({ key }) => key === to)}
        onClick={() => connect(node.key, to, false)}
      >
        Connect
      </button>
    </div>
  );
}

export function ConnectionsForm({ node }: NodeProps) {
  const { drawing, goTo } = useEditing();
  const { errorAt, change } = useTask(node);
  const { key, task } = node;
  const edges = drawing.edges.filter(({ from, to }) => from === key || to === key);
  const waitsForSeveral = key !== END && edges.filter(({ to }) => to === key).length > 1;
  const unknown = task.after ?? [];
  return (
    <Section title="Connections">
      {edges.length > 0 && (
        <ul class="panel-links">
          {edges.slice(0, MOST_LISTED).map((edge) => (
            <li key={edge.key}>
              <button type="button" class="link" onClick={() => goTo(edge.key)}>
                {edge.to === key ? "From" : "To"}{" "}
                {findNode(drawing, edge.to === key ? edge.from : edge.to)?.task.id}
                {edge.on && ` (${edge.on})`}
              </button>
            </li>
          ))}
          {edges.length > MOST_LISTED && (
            <li class="hint">and {edges.length - MOST_LISTED} more</li>
          )}
        </ul>
      )}
      {unknown.length > 0 && (
        <div class="row">
          <span class="grow">From what is not there: {unknown.map(idIn).join(", ")}</span>
          <IconButton
            icon="close"
            label="Remove these connections"
            onClick={() => change({ after: undefined })}
          />
        </div>
      )}
      {errorAt("after") && <p class="field-error">{errorAt("after")}</p>}
      {(waitsForSeveral || task.join === "any") && (
        <SelectField
          label="If one before it fails"
          value={task.join ?? "all"}
          options={[
            ["all", "Do not run"],
            ["any", "Run if another succeeded"],
          ]}
          onChange={(join) => change({ join: join === "any" ? join : undefined })}
        />
      )}
      {key !== END && kindOf(node) !== "kill" && <NewConnection node={node} />}
    </Section>
  );
}
