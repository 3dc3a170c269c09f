import { type DrawnEdge, findNode, kindOf } from "../../graph/drawing";
import { SelectField } from "../../ui/field";
import { outcomesOf, setOutcome } from "../connections";
import { useEditing, useErrors } from "../editing";

export function EdgeForm({ edge }: { edge: DrawnEdge }) {
  const { drawing, edit, goTo } = useEditing();
  const error = useErrors(edge.key)("on");
  const [source, target] = [findNode(drawing, edge.from), findNode(drawing, edge.to)];
  if (!source || !target) return null;
  const isDecision = kindOf(source) === "decision";
  const twins = drawing.edges.filter(
    (other) => other !== edge && other.from === edge.from && other.to === edge.to,
  );
  const free = outcomesOf(source, edge.to).filter((on) => !twins.some((twin) => twin.on === on));
  const outcomes = free.includes(edge.on) ? free : [edge.on, ...free];

  function labelOf(on: string | undefined): string {
    if (on === undefined) return isDecision ? "Choose…" : "On success";
    if (on === "error") return "On error";
    return on === source?.task.default ? `${on} (the default)` : on;
  }

  return (
    <>
      <p>
        From{" "}
        <button type="button" class="link" onClick={() => goTo(source.key)}>
          {source.task.id}
        </button>{" "}
        to{" "}
        <button type="button" class="link" onClick={() => goTo(target.key)}>
          {target.task.id}
        </button>
      </p>
      <SelectField
        label={isDecision ? "Case" : "Taken"}
        error={error}
        disabled={outcomes.length < 2}
        value={edge.on ?? ""}
        options={outcomes.map((on) => [on ?? "", labelOf(on)] as const)}
        onChange={(on) => edit((last) => setOutcome(last, edge.key, on || undefined))}
      />
    </>
  );
}
