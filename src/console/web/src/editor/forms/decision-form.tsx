import type { DecisionCase } from "../../api/types";
import { casesOf } from "../../graph/drawing";
import { TextField } from "../../ui/field";
import { IconButton } from "../../ui/icon";
import { useEditing } from "../editing";
import { nameProblem, removeCase, renameCase, unusedName } from "../edits";
import { AddButton, NameField, Section } from "./fields";
import { type NodeProps, useTask } from "./use-task";

export function DecisionForm({ node }: NodeProps) {
  const { edit } = useEditing();
  const { errorAt, change } = useTask(node);
  const { key, task } = node;
  const cases = task.cases ?? [];
  // An edge's `on` keeps these two for itself.
  const taken = [...casesOf(task), "ok", "error"];
  const naming = (name: string) => ({
    value: name,
    problemOf: (next: string) => nameProblem(next, taken),
    onRename: (next: string) => edit((drawing) => renameCase(drawing, key, name, next)),
  });

  // The server starts its message with the condition at fault.
  const error = errorAt("cases");
  const culprit = cases.find(({ when }) => !when.trim() || error?.startsWith(`${when}: `));

  function setWhen(item: DecisionCase, when: string) {
    change(
      { cases: cases.map((other) => (other === item ? { ...item, when } : other)) },
      `cases.${item.name}`,
    );
  }

  function raise(item: DecisionCase, at: number) {
    const others = cases.filter((other) => other !== item);
    change({ cases: [...others.slice(0, at - 1), item, ...others.slice(at - 1)] });
  }

  return (
    <Section title="Cases">
      {cases.map((item, at) => (
        <div key={at} class="panel-item stack" role="group" aria-label={`Case ${at + 1}`}>
          <div class="panel-item-actions">
            {at > 0 && (
              <IconButton icon="up" label="Try this case earlier" onClick={() => raise(item, at)} />
            )}
            <IconButton
              icon="trash"
              label="Remove this case"
              disabled={cases.length === 1}
              onClick={() => edit((drawing) => removeCase(drawing, key, item.name))}
            />
          </div>
          <NameField label="Case" {...naming(item.name)} />
          <TextField
            label="When"
            class="expression"
            placeholder="tasks.count.rows > 1000"
            spellcheck={false}
            error={item === culprit ? error : undefined}
            value={item.when}
            onChange={(when) => setWhen(item, when)}
          />
        </div>
      ))}
      {error && !culprit && <p class="field-error">{error}</p>}
      <p class="hint">
        A condition can use a parameter by its name, and what an earlier task returned as{" "}
        <code>tasks.NAME.VALUE</code>.
      </p>
      <AddButton
        label="Add a case"
        onClick={() => change({ cases: [...cases, { name: unusedName("case", taken), when: "" }] })}
      />
      <NameField
        label="Default"
        hint="The name of the way taken when no case holds."
        error={errorAt("default")}
        {...naming(task.default ?? "")}
      />
    </Section>
  );
}
