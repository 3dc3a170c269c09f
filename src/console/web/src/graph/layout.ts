import { Graph, layout } from "@dagrejs/dagre";
import type { Workflow } from "../api/types";
import {
  type Drawing,
  type DrawnEdge,
  END,
  type Point,
  START,
  fromWorkflow,
  kindOf,
} from "./drawing";
import { SIZES, boundsOf, boxAround, centreOf } from "./geometry";
import { layersOf, quickLayout } from "./quick-layout";

// dagre's time grows far faster than the graph, and it holds up the page while it works.
const MOST_DAGRE_NODES = 60;
const MOST_DAGRE_EDGES = 120;
const EMPTY_HEIGHT = 480;

/** Many error routes often meet at one node. Each would push the main line aside, so one stands for all. */
function shapingEdges(edges: readonly DrawnEdge[], depth: (key: string) => number): DrawnEdge[] {
  const errors = edges
    .filter(({ on }) => on === "error")
    .sort((a, b) => depth(a.from) - depth(b.from));
  const lowest = new Map(errors.map((edge) => [edge.to, edge]));
  return [...edges.filter(({ on }) => on !== "error"), ...lowest.values()];
}

function dagreLayout(drawing: Drawing): Map<string, Point> {
  const depths = new Map(layersOf(drawing).flatMap((layer, at) => layer.map((key) => [key, at])));
  const depth = (key: string) => depths.get(key) ?? 0;
  const edges = shapingEdges(drawing.edges, depth);
  const graph = new Graph();
  graph.setGraph({ nodesep: 40, ranksep: 56, edgesep: 30 });
  for (const node of drawing.nodes) graph.setNode(node.key, { ...SIZES[kindOf(node)] });
  // Holding each node to its layer keeps the edges that were left out pointing down.
  for (const { from, to } of edges)
    graph.setEdge(from, to, { minlen: Math.max(depth(to) - depth(from), 1) });
  layout(graph);
  const place = (key: string) => graph.node(key) as { x: number; y: number };
  // Error routes leave on the right, so the picture is mirrored if they would lean left.
  const lean = edges
    .filter(({ on }) => on === "error")
    .reduce((sum, { from, to }) => sum + place(to).x - place(from).x, 0);
  const across = lean < 0 ? -1 : 1;
  return new Map(
    drawing.nodes.map(({ key }) => [
      key,
      [Math.round(across * place(key).x), Math.round(place(key).y)],
    ]),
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
