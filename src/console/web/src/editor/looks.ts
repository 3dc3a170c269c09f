import type { Drawing } from "../graph/drawing";
import type { Looks } from "../graph/scene";
import type { Mistake } from "./mistakes";

/** Marks each node that has a mistake, or whose edge has one. */
export function editorLooks(drawing: Drawing, mistakes: readonly Mistake[]): Looks {
  const sources = new Map(drawing.edges.map(({ key, from }) => [key, from]));
  const messages = new Map<string | null, string>();
  for (const { at, message } of mistakes)
    for (const key of [at, sources.get(at ?? "")])
      if (key && !messages.has(key)) messages.set(key, message);
  return {
    node({ key, task }) {
      const tooltip = messages.get(key);
      if (task.type === "foreign") return { tone: "warning", mark: "alert", tooltip };
      return tooltip ? { tone: "bad", mark: "alert", tooltip } : { tone: "plain" };
    },
    edge: ({ key }) => (messages.has(key) ? "bad" : "plain"),
  };
}
