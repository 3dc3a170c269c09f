// What the palette offers, and where a piece goes when it is not dragged.
import type { Component, Task } from "../api/types";
import {
  type Drawing,
  type DrawnNode,
  END,
  type Kind,
  type Point,
  START,
  findNode,
  isTerminal,
  kindOf,
  newKey,
  terminal,
} from "../graph/drawing";
import { moveNode } from "./edits";
import { type Box, boxAround, centreOf, grown, overlap } from "../graph/geometry";

export interface Piece {
  readonly kind: Kind;
  readonly name: string;
  readonly description: string;
}

export const CONTROLS: readonly Piece[] = [
  { kind: "start", name: "Start", description: "What it leads to runs first." },
  {
    kind: "end",
    name: "End",
    description: "The outputs of the tasks that lead here are the job’s results.",
  },
  {
    kind: "decision",
    name: "Decision",
    description: "Takes the first case that holds, or else the default.",
  },
  { kind: "kill", name: "Kill", description: "Ends the job at once, with a message." },
  { kind: "fork", name: "Fork", description: "All that it leads to runs at the same time." },
  { kind: "join", name: "Join", description: "Waits for the branches that lead to it." },
];

const STEP = { across: 220, down: 110 };

export function componentPiece({ name, definition }: Component): Piece {
  return { kind: "action", name, description: definition.description ?? "" };
}

export function nodeFor({ kind, name }: Piece, at: Point): DrawnNode {
  if (kind === START || kind === END) return terminal(kind, at);
  const task: Task = kind === "action" ? { id: name, component: name } : { id: kind, type: kind };
  const cases = kind === "decision" ? { cases: [{ name: "yes", when: "" }], default: "no" } : {};
  return { key: newKey(), at, task: { ...task, ...cases } };
}

/** Below the selected node, or the start of an empty drawing, or else in the middle of `view`. */
export function freePlace(drawing: Drawing, selected: string | null, view: Box): Point {
  const isEmpty = drawing.nodes.every(({ key }) => isTerminal(key));
  const above = findNode(drawing, isEmpty ? START : selected)?.at;
  const [x, y] = above ? [above[0], above[1] + STEP.down] : centreOf(view);
  const taken = drawing.nodes
    .filter(({ key }) => key !== END)
    .map((node) => grown(boxAround(node.at, kindOf(node)), 10));
  for (let step = 0; ; step++) {
    const at: Point = [Math.round(x + step * STEP.across), Math.round(y)];
    if (!taken.some((box) => overlap(box, boxAround(at, "action")))) return at;
  }
}

/** Moves the end down if a node at `at` would be level with it, or below. */
export function withEndBelow(drawing: Drawing, at: Point): Drawing {
  const end = findNode(drawing, END)?.at;
  return end ? moveNode(drawing, END, [end[0], Math.max(end[1], at[1] + STEP.down)]) : drawing;
}
