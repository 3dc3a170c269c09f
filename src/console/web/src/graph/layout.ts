import { Graph, layout } from "@dagrejs/dagre";
import type { Workflow } from "../api/types";
import { type Drawing, END, type Point, START, fromWorkflow, kindOf } from "./drawing";
import { SIZES, boundsOf, boxAround, centreOf } from "./geometry";
import { quickLayout } from "./quick-layout";

// dagre's time grows far faster than the graph, and it holds up the page while it works.
const MOST_DAGRE_NODES = 60;
const MOST_DAGRE_EDGES = 120;
const EMPTY_HEIGHT = 480;

function dagreLayout({ nodes, edges }: Drawing): Map<string, Point> {
  const graph = new Graph();
  graph.setGraph({ nodesep: 40, ranksep: 56, edgesep: 30 });
  for (const node of nodes) graph.setNode(node.key, { ...SIZES[kindOf(node)] });
  for (const { from, to, on } of edges) graph.setEdge(from, to, { weight: on === "error" ? 1 : 4 });
  layout(graph);
  return new Map(
    nodes.map(({ key }) => {
      const { x, y } = graph.node(key) as { x: number; y: number };
      return [key, [Math.round(x), Math.round(y)]];
    }),
  );
}

function placed(drawing: Drawing, places: ReadonlyMap<string, Point>): Drawing {
  const nodes = drawing.nodes.map((node) => ({ ...node, at: places.get(node.key) ?? node.at }));
  return { ...drawing, nodes };
}

export function laidOut(drawing: Drawing): Drawing {
  const { nodes, edges } = drawing;
  const isSmall = nodes.length <= MOST_DAGRE_NODES && edges.length <= MOST_DAGRE_EDGES;
  return placed(drawing, isSmall ? dagreLayout(drawing) : quickLayout(drawing));
}

/** A workflow's drawing: as it was left if every task has a position, and otherwise laid out. */
export function draw(workflow: Workflow): Drawing {
  const drawing = fromWorkflow(workflow);
  if (workflow.tasks.some(({ position }) => !position)) return laidOut(drawing);
  const tasks = drawing.nodes.slice(1, -1);
  const bounds = boundsOf(tasks.map((node) => boxAround(node.at, kindOf(node))));
  const middle = Math.round(centreOf(bounds)[0]);
  const gap = tasks.length ? 80 : EMPTY_HEIGHT / 2;
  const places = new Map<string, Point>([
    [START, workflow.start_position ?? [middle, bounds.y - gap]],
    [END, workflow.end_position ?? [middle, bounds.y + bounds.height + gap]],
  ]);
  return placed(drawing, places);
}
