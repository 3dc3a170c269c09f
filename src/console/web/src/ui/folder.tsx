// What the Files screen and the file picker share.
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { useLoad } from "./hooks";
import { Pager } from "./pager";

const PAGE_SIZE = 500;

export function useFolder(path: string) {
  const [place, setPlace] = useState({ path, offset: 0 });
  const offset = place.path === path ? place.offset : 0;
  const loaded = useLoad(() => api.folder(path, offset), [path, offset]);
  const pager = loaded.data && (
    <Pager
      offset={offset}
      size={PAGE_SIZE}
      total={loaded.data.total}
      onChange={(next) => setPlace({ path, offset: next })}
    />
  );
  return { loaded, pager };
}

export function Breadcrumbs({ path, onOpen }: { path: string; onOpen: (path: string) => void }) {
  const parts = path.split("/").filter(Boolean);
  return (
    <nav class="breadcrumbs grow" aria-label="Folder">
      {["Workspace", ...parts].map((name, depth) => (
        <span key={depth}>
          {depth === parts.length ? (
            <strong aria-current="location">{name}</strong>
          ) : (
            <button
              type="button"
              class="link"
              onClick={() => onOpen(parts.slice(0, depth).join("/"))}
            >
              {name}
            </button>
          )}
        </span>
      ))}
    </nav>
  );
}
