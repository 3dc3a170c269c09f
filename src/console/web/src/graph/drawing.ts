// A workflow as nodes and edges. Nodes have keys of their own, so a task's id is free to change.
import type { Edge, Task, Workflow } from "../api/types";

export type Point = readonly [x: number, y: number];
export type Kind = "start" | "end" | "decision" | "fork" | "join" | "kill" | "action";

export const START = "start";
export const END = "end";

export interface DrawnNode {
  readonly key: string;
  /** Its centre. */
  readonly at: Point;
  /** `after` holds only entries that name no task; the others are edges. */
  readonly task: Task;
}

export interface DrawnEdge {
  readonly key: string;
  readonly from: string;
  readonly to: string;
  /** "error" or a case. Without it, an edge is taken on success. */
  readonly on?: string | undefined;
  /** The entry's other keys, such as `bytes`. */
  readonly kept?: Omit<Edge, "task" | "on">;
}

export interface Drawing {
  /** The workflow's own keys. */
  readonly head: Omit<Workflow, "tasks">;
  readonly nodes: readonly DrawnNode[];
  readonly edges: readonly DrawnEdge[];
  /** Where in the workspace its tasks find their own programs. */
  readonly folder?: string | null;
}

let keysMade = 0;

export function newKey(): string {
  return `cell-${String(++keysMade)}`;
}

export function isTerminal(key: string): boolean {
  return key === START || key === END;
}

export function kindOf({ key, task: { type } }: DrawnNode): Kind {
  if (key === START || key === END) return key;
  const isControl = type === "decision" || type === "fork" || type === "join" || type === "kill";
  return isControl ? type : "action";
}

export function findNode(drawing: Drawing, key: string | null): DrawnNode | undefined {
  return drawing.nodes.find((node) => node.key === key);
}

export function terminal(key: typeof START | typeof END, at: Point): DrawnNode {
  return { key, at, task: { id: key === START ? "Start" : "End" } };
}

/** The names that a decision's edges can have. */
export function casesOf(task: Task): string[] {
  const names = (task.cases ?? []).map(({ name }) => name);
  return [...new Set(task.default === undefined ? names : [...names, task.default])];
}

/** The ways of finishing well for which none of `leaving`, the node's edges, is taken. */
export function looseEnds(node: DrawnNode, leaving: readonly DrawnEdge[]): (string | undefined)[] {
  const kind = kindOf(node);
  if (kind === "kill" || kind === "end") return [];
  const outcomes = kind === "decision" ? casesOf(node.task) : [undefined];
  return outcomes.filter((on) => !leaving.some((edge) => edge.on === on));
}

export function edgesBy(edges: readonly DrawnEdge[], end: "from" | "to"): Map<string, DrawnEdge[]> {
  const groups = new Map<string, DrawnEdge[]>();
  for (const edge of edges) {
    const group = groups.get(edge[end]);
    if (group) group.push(edge);
    else groups.set(edge[end], [edge]);
  }
  return groups;
}

export function idIn(entry: string | Edge): string {
  return typeof entry === "string" ? entry : entry.task;
}

function terminalEdges(nodes: readonly DrawnNode[], edges: readonly DrawnEdge[]): DrawnEdge[] {
  const entering = edgesBy(edges, "to");
  const leaving = edgesBy(edges, "from");
  return nodes.flatMap((node) => [
    ...(entering.has(node.key) ? [] : [{ key: newKey(), from: START, to: node.key }]),
    ...looseEnds(node, leaving.get(node.key) ?? []).map((on) => ({
      key: newKey(),
      from: node.key,
      to: END,
      on,
    })),
  ]);
}

/** What has no position is left at the origin. */
export function fromWorkflow(workflow: Workflow): Drawing {
  const { tasks, start_position, end_position, ...head } = workflow;
  const keyed = tasks.map((task) => ({ key: newKey(), task }));
  const keys = new Map(keyed.map(({ key, task }) => [task.id, key]));
  const edges: DrawnEdge[] = [];
  const nodes = keyed.map(({ key, task: { after = [], position, ...task } }): DrawnNode => {
    for (const entry of after) {
      const { task: id, on, ...kept }: Edge = typeof entry === "string" ? { task: entry } : entry;
      const from = keys.get(id);
      if (from)
        edges.push({ key: newKey(), from, to: key, on: on === "ok" ? undefined : on, kept });
    }
    const unknown = after.filter((entry) => !keys.has(idIn(entry)));
    return {
      key,
      at: position ?? [0, 0],
      task: unknown.length ? { ...task, after: unknown } : task,
    };
  });
  return {
    head,
    nodes: [
      terminal(START, start_position ?? [0, 0]),
      ...nodes,
      terminal(END, end_position ?? [0, 0]),
    ],
    edges: [...edges, ...terminalEdges(nodes, edges)],
  };
}

function entryFor({ on, kept = {} }: DrawnEdge, id: string): string | Edge {
  if (on !== undefined) return { task: id, on, ...kept };
  return Object.keys(kept).length ? { task: id, ...kept } : id;
}

export function toWorkflow({ head, nodes, edges }: Drawing): Workflow {
  const ids = new Map(nodes.map(({ key, task }) => [key, task.id]));
  const entering = edgesBy(
    edges.filter(({ from }) => from !== START),
    "to",
  );
  const workflow: Workflow = { ...head, tasks: [] };
  for (const { key, at, task } of nodes) {
    if (key === START) workflow.start_position = [...at];
    else if (key === END) workflow.end_position = [...at];
    else {
      const drawn = (entering.get(key) ?? []).map((edge) =>
        entryFor(edge, ids.get(edge.from) ?? ""),
      );
      const after = [...drawn, ...(task.after ?? [])];
      workflow.tasks.push({ ...task, ...(after.length ? { after } : {}), position: [...at] });
    }
  }
  return workflow;
}
