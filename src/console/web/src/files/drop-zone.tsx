import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { toast } from "../ui/toast";

interface Props {
  /** Without it, files are refused. */
  onFiles?: (files: File[]) => void;
  children: ComponentChildren;
}

export function DropZone({ onFiles, children }: Props) {
  const [isOver, setIsOver] = useState(false);

  function hover(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the page to show the file.
    event.preventDefault();
    event.dataTransfer.dropEffect = onFiles ? "copy" : "none";
    setIsOver(Boolean(onFiles));
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    setIsOver(false);
    const items = [...(event.dataTransfer?.items ?? [])];
    const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
    if (files.length < items.length)
      toast("A folder cannot be dropped. Drop the files in it.", "error");
    onFiles?.(files.flatMap((item) => item.getAsFile() ?? []));
  }

  return (
    <div
      class={`drop-zone stack ${isOver ? "over" : ""}`}
      onDragOver={hover}
      onDragLeave={() => setIsOver(false)}
      onDrop={drop}
    >
      {children}
    </div>
  );
}
