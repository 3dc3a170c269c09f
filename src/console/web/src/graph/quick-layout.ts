// A layered layout in one pass, for graphs that dagre would take too long over.
import { type Drawing, type DrawnEdge, type Point, edgesBy } from "./drawing";

const COLUMN = 210;
const ROW = 110;
const LONGEST_ROW = 50;
const TALLEST_UNFOLDED = 60;
/** Width over height. */
const SCREEN_SHAPE = 1.6;

type Entering = ReadonlyMap<string, readonly DrawnEdge[]>;

/** Each node is one layer below the lowest before it. Nodes on or after a cycle come last. */
export function layersOf({ nodes, edges }: Drawing): string[][] {
  const entering = edgesBy(edges, "to");
  const leaving = edgesBy(edges, "from");
  const waiting = new Map(nodes.map(({ key }) => [key, entering.get(key)?.length ?? 0]));
  const layers: string[][] = [];
  let layer = nodes.map(({ key }) => key).filter((key) => waiting.get(key) === 0);
  while (layer.length) {
    layers.push(layer);
    const next: string[] = [];
    for (const { to } of layer.flatMap((key) => leaving.get(key) ?? [])) {
      const left = (waiting.get(to) ?? 0) - 1;
      waiting.set(to, left);
      if (left === 0) next.push(to);
    }
    layer = next;
  }
  const stuck = [...waiting].filter(([, left]) => left > 0).map(([key]) => key);
  return stuck.length ? [...layers, stuck] : layers;
}

/** Puts each node near the mean place of those before it, which undoes most crossings. */
function untangled(layers: readonly string[][], entering: Entering): string[][] {
  const places = new Map<string, number>();
  const pullOn = (key: string) => {
    const edges = entering.get(key) ?? [];
    return edges.reduce((sum, { from }) => sum + (places.get(from) ?? 0), 0) / (edges.length || 1);
  };
  return layers.map((layer) => {
    const pulled = layer.map((key) => ({ key, pull: pullOn(key) })).sort((a, b) => a.pull - b.pull);
    pulled.forEach(({ key }, at) => places.set(key, (at + 0.5) / layer.length));
    return pulled.map(({ key }) => key);
  });
}

function chunks<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function longest(rows: readonly string[][]): number {
  return rows.reduce((most, row) => Math.max(most, row.length), 1);
}

/** A wide layer wraps into a block and a deep graph folds into columns, so both fit a screen. */
export function quickLayout(drawing: Drawing): Map<string, Point> {
  const entering = edgesBy(drawing.edges, "to");
  const rows = untangled(layersOf(drawing), entering).flatMap((layer) =>
    layer.length > LONGEST_ROW ? chunks(layer, Math.ceil(Math.sqrt(layer.length))) : [layer],
  );
  const area = rows.length * ROW * (longest(rows) + 0.5) * COLUMN;
  const height =
    rows.length > TALLEST_UNFOLDED
      ? Math.ceil(Math.sqrt(area / SCREEN_SHAPE) / ROW)
      : TALLEST_UNFOLDED;
  const places = new Map<string, Point>();
  let left = 0;
  for (const fold of chunks(rows, height)) {
    const width = longest(fold);
    for (const [down, row] of fold.entries())
      for (const [across, key] of row.entries())
        places.set(key, [(left + (width - row.length) / 2 + across) * COLUMN, down * ROW]);
    left += width + 0.5;
  }
  return places;
}
