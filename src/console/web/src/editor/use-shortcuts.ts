import { useLayoutEffect } from "preact/hooks";

export type Shortcuts = Record<"undo" | "redo" | "save" | "remove" | "deselect", () => void>;

function shortcutOf(event: KeyboardEvent): keyof Shortcuts | undefined {
  const isIn = (selector: string) =>
    event.target instanceof Element && event.target.matches(selector);
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") return "save";
    // What is typed into a search is no part of the drawing, and keeps the browser's own undo.
    if (isIn("[type=search]")) return undefined;
    if (key === "z") return event.shiftKey ? "redo" : "undo";
    return key === "y" ? "redo" : undefined;
  }
  if (isIn("input, textarea, select")) return undefined;
  if (key === "delete" || key === "backspace") return "remove";
  return key === "escape" ? "deselect" : undefined;
}

export function useShortcuts(shortcuts: Shortcuts): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const shortcut = shortcutOf(event);
      if (!shortcut || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      shortcuts[shortcut]();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
