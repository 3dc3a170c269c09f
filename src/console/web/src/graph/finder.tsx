import { useId, useState } from "preact/hooks";
import { isTerminal } from "./drawing";
import type { Scene, SceneNode } from "./scene";

const MOST_SHOWN = 8;

/** Shortest first, so that a whole name comes before the longer ones that hold it. */
function matching(scene: Scene, text: string): SceneNode[] {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return [];
  return [...scene.nodes.values()]
    .filter(({ key, title }) => !isTerminal(key) && title.toLowerCase().includes(wanted))
    .sort((a, b) => a.title.length - b.title.length);
}

export function Finder({ scene, onFind }: { scene: Scene; onFind: (key: string) => void }) {
  const listId = useId();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const matches = matching(scene, text);
  const shown = matches.slice(0, MOST_SHOWN);
  const isOpen = text.trim() !== "";

  function choose(node: SceneNode | undefined) {
    if (!node) return;
    setText("");
    onFind(node.key);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") choose(shown[active]);
    else if (event.key === "Escape") setText("");
    else if (event.key === "ArrowDown") setActive(Math.min(active + 1, shown.length - 1));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else return;
    event.preventDefault();
  }

  return (
    <div class="finder">
      <input
        type="search"
        role="combobox"
        placeholder="Find a task"
        aria-label="Find a task"
        aria-expanded={isOpen}
        aria-controls={listId}
        aria-activedescendant={shown[active] && listId + shown[active].key}
        value={text}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setActive(0);
        }}
      />
      {isOpen && (
        <div class="finder-results" id={listId} role="listbox" aria-label="Matching tasks">
          {shown.map((node, at) => (
            <div
              key={node.key}
              id={listId + node.key}
              role="option"
              aria-selected={at === active}
              onClick={() => {
                choose(node);
              }}
            >
              <span>{node.title}</span>
              <small>{node.kind === "action" ? node.caption : node.kind}</small>
            </div>
          ))}
          {matches.length === 0 && <p>No task has that name.</p>}
          {matches.length > MOST_SHOWN && <p>and {matches.length - MOST_SHOWN} more</p>}
        </div>
      )}
    </div>
  );
}
