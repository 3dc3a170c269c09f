// The sizes of nodes, and the lines between them. Graphs flow downwards.
import type { Kind, Point } from "./drawing";

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export const SIZES: Record<Kind, { width: number; height: number }> = {
  start: { width: 100, height: 36 },
  end: { width: 100, height: 36 },
  decision: { width: 160, height: 44 },
  fork: { width: 140, height: 36 },
  join: { width: 140, height: 36 },
  kill: { width: 140, height: 36 },
  action: { width: 180, height: 52 },
};

/** How far right of a node's middle its error routes leave. */
export const ERROR_PORT_OFFSET = 60;

const LANE_CLEARANCE = 24;
const LANE_BEND = 40;

export function boxAround([x, y]: Point, kind: Kind): Box {
  const { width, height } = SIZES[kind];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function centreOf({ x, y, width, height }: Box): Point {
  return [x + width / 2, y + height / 2];
}

export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(box: Box, [x, y]: Point): boolean {
  return overlap(box, { x, y, width: 0, height: 0 });
}

export function boundsOf(boxes: readonly Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  if (!boxes.length) return { x: 0, y: 0, width: 1, height: 1 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function exitOf(box: Box, offset: number): Point {
  return [box.x + box.width / 2 + offset, box.y + box.height];
}

export function entryOf(box: Box): Point {
  return [box.x + box.width / 2, box.y];
}

/** SVG path data. With a `lane`, the line runs along that x between its ends. */
export function linePath([x1, y1]: Point, [x2, y2]: Point, lane?: number): string {
  if (lane === undefined) {
    const pull = Math.min(Math.max(Math.abs(y2 - y1) / 2, 24), 120);
    return ["M", x1, y1, "C", x1, y1 + pull, x2, y2 - pull, x2, y2].join(" ");
  }
  const half = Math.min(LANE_BEND, Math.abs(y2 - y1) / 2) / 2;
  if (y2 > y1) {
    const leave = ["C", x1, y1 + half, lane, y1 + half, lane, y1 + 2 * half];
    const arrive = ["L", lane, y2 - 2 * half, "C", lane, y2 - half, x2, y2 - 1.6 * half, x2, y2];
    return ["M", x1, y1, ...leave, ...arrive].join(" ");
  }
  const leave = ["C", x1, y1 + LANE_BEND, lane, y1 + LANE_BEND, lane, y1];
  const arrive = ["L", lane, y2, "C", lane, y2 - LANE_BEND, x2, y2 - LANE_BEND, x2, y2];
  return ["M", x1, y1, ...leave, ...arrive].join(" ");
}

function passesThrough([x1, y1]: Point, [x2, y2]: Point, box: Box): boolean {
  const steps = Math.min(Math.ceil((y2 - y1) / 12), 200);
  for (let step = 1; step < steps; step++) {
    const along = step / steps;
    const eased = along * along * (3 - 2 * along);
    if (contains(box, [x1 + (x2 - x1) * eased, y1 + (y2 - y1) * along])) return true;
  }
  return false;
}

/** The nearest clear lane, if the direct line would go upwards or behind one of `boxes`. */
export function laneBetween(from: Point, to: Point, boxes: readonly Box[]): number | undefined {
  const top = Math.min(from[1], to[1]);
  const bottom = Math.max(from[1], to[1]);
  const between = boxes.filter(({ y, height }) => y < bottom && y + height > top);
  if (to[1] > from[1] && !between.some((box) => passesThrough(from, to, grown(box, 6))))
    return undefined;
  const middle = (from[0] + to[0]) / 2;
  const sides = between.flatMap(({ x, width }) => [x - LANE_CLEARANCE, x + width + LANE_CLEARANCE]);
  return [to[0], from[0], ...sides]
    .filter((lane) => between.every(({ x, width }) => lane < x - 8 || lane > x + width + 8))
    .sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle))[0];
}
