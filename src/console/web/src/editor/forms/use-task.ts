import type { Task } from "../../api/types";
import type { DrawnNode } from "../../graph/drawing";
import { useEditing, useErrors } from "../editing";
import { type Changes, changeTask } from "../edits";

type KeyOf<T> = {
  [Key in keyof Task]-?: Task[Key] extends T | undefined ? Key : never;
}[keyof Task];

export interface NodeProps {
  node: DrawnNode;
}

/** Ties the fields of a form to the keys of a node's task. */
export function useTask({ key, task }: DrawnNode) {
  const { edit } = useEditing();
  const errorAt = useErrors(key);
  const change = (changes: Changes<Task>, field?: string) =>
    edit((drawing) => changeTask(drawing, key, changes), field);
  return {
    errorAt,
    change,
    text: (name: KeyOf<string>) => ({
      value: task[name] ?? "",
      error: errorAt(name),
      onChange: (text: string) => change({ [name]: text || undefined }, name),
    }),
    number: (name: KeyOf<number>) => ({
      value: task[name],
      error: errorAt(name),
      onChange: (value: number | undefined) => change({ [name]: value }, name),
    }),
  };
}
