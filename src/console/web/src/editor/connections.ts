// Which edges may be drawn, and what a task can reach along them.
import {
  type Drawing,
  type DrawnEdge,
  type DrawnNode,
  END,
  START,
  casesOf,
  edgesBy,
  findNode,
  kindOf,
  looseEnds,
  newKey,
} from "../graph/drawing";

/** The nodes that lead to `key`, nearest first. The search goes on only past those that `isOpen`. */
function before(drawing: Drawing, key: string, isOpen: (node: DrawnNode) => boolean): DrawnNode[] {
  const entering = edgesBy(drawing.edges, "to");
  const nodes = new Map(drawing.nodes.map((node) => [node.key, node]));
  const found = new Set<DrawnNode>();
  const visit = (at: string) => {
    for (const { from } of entering.get(at) ?? []) {
      const node = nodes.get(from);
      if (node) found.add(node);
    }
  };
  visit(key);
  for (const node of found) if (isOpen(node)) visit(node.key);
  return [...found];
}

/** The tasks whose outputs reach this one: those just before it, looking through control nodes. */
export function suppliersOf(drawing: Drawing, key: string): DrawnNode[] {
  const isControl = (node: DrawnNode) => kindOf(node) !== "action";
  return before(drawing, key, isControl).filter((node) => !isControl(node));
}

/** When an edge from this node can be taken; `undefined` is on success. */
export function outcomesOf(source: DrawnNode, to: string): (string | undefined)[] {
  const kind = kindOf(source);
  if (kind === "decision") return casesOf(source.task);
  // The end is no task, so a workflow has no way to say that a failure leads there.
  return kind === "action" && to !== END ? [undefined, "error"] : [undefined];
}

/** The edge that a drag from `from` to `to` means. A decision's takes the first case that is free. */
export function edgeBetween(
  drawing: Drawing,
  from: string,
  to: string,
  onError: boolean,
): DrawnEdge {
  const source = findNode(drawing, from);
  const leaving = drawing.edges.filter((edge) => edge.from === from);
  const on = onError ? "error" : source && looseEnds(source, leaving)[0];
  return { key: newKey(), from, to, on };
}

/** Why the edge cannot be added. */
export function refusalOf(drawing: Drawing, { from, to, on }: DrawnEdge): string | undefined {
  const name = (key: string) => `“${findNode(drawing, key)?.task.id ?? ""}”`;
  const entering = drawing.edges.filter((edge) => edge.to === to);
  if (to === START) return "Nothing can come before the start.";
  if (from === START && to === END) return "Put a task between the start and the end.";
  if (to === END && on === "error")
    return "A failure cannot lead straight to the end. Lead it to a task, a join or a kill node.";
  if (entering.some((edge) => edge.from === from && edge.on === on))
    return `${name(from)} already leads to ${name(to)}.`;
  if (from === START && entering.length)
    return `${name(to)} waits for another node, so it cannot also run at the start.`;
  if (from === to || before(drawing, from, () => true).some(({ key }) => key === to))
    return `That would make a cycle: ${name(to)} already comes before ${name(from)}.`;
  return undefined;
}

/** The new edge takes the place of those that said its ends were first or last. */
export function addEdge(drawing: Drawing, added: DrawnEdge): Drawing {
  const isReplaced = ({ from, to, on }: DrawnEdge) =>
    (from === START && to === added.to) || (to === END && from === added.from && on === added.on);
  return { ...drawing, edges: [...drawing.edges.filter((edge) => !isReplaced(edge)), added] };
}

export function setOutcome(drawing: Drawing, key: string, on: string | undefined): Drawing {
  return {
    ...drawing,
    edges: drawing.edges.map((edge) => (edge.key === key ? { ...edge, on } : edge)),
  };
}
