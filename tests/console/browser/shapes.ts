// Large workflows of the three shapes that strain a layout.
import type { Task, Workflow } from "../../../src/console/web/src/api/types";

function shaped(count: number, before: (index: number) => number[]): Workflow {
  const name = (index: number) => `task-${index}`;
  const tasks = Array.from({ length: count }, (_, index): Task => ({
    id: name(index),
    program: "/bin/true",
    after: before(index).map(name),
  }));
  return { name: "Large", tasks };
}

const LAYER = 40;

export const SHAPES = {
  wide: (count: number) =>
    shaped(count, (index) => {
      if (index === count - 1) return Array.from({ length: count - 2 }, (_, at) => at + 1);
      return index === 0 ? [] : [0];
    }),
  deep: (count: number) => shaped(count, (index) => (index === 0 ? [] : [index - 1])),
  layered: (count: number) =>
    shaped(count, (index) => {
      const above = index - (index % LAYER) - LAYER;
      return above < 0 ? [] : [0, 1, 7].map((step) => above + ((index + step) % LAYER));
    }),
};
