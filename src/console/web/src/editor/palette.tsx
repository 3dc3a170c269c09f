import { useState } from "preact/hooks";
import type { Component } from "../api/types";
import { Glyph } from "../graph/glyphs";
import { CONTROLS, type Piece, componentPiece } from "./pieces";

interface Handlers {
  onAdd: (piece: Piece) => void;
  /** Is told what is being dragged, and null when the drag is over. */
  onDrag: (piece: Piece | null) => void;
}

// Not a <button>, which Firefox will not drag.
function Item({ piece, onAdd, onDrag }: Handlers & { piece: Piece }) {
  const { kind, name, description } = piece;
  return (
    <div
      class="piece"
      role="button"
      tabIndex={0}
      draggable
      aria-label={name}
      title={description}
      onClick={() => onAdd(piece)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onAdd(piece);
      }}
      onDragStart={(event) => {
        event.dataTransfer?.setData("application/x-lpcp-piece", name);
        onDrag(piece);
      }}
      onDragEnd={() => onDrag(null)}
    >
      <Glyph name={kind} />
      <span class="grow">
        <span class="piece-name">{name}</span>
        {kind === "action" && description && <span class="piece-description">{description}</span>}
      </span>
    </div>
  );
}

export function Palette({
  components,
  ...handlers
}: Handlers & { components: readonly Component[] }) {
  const [search, setSearch] = useState("");
  const holds = (text: string) => text.toLowerCase().includes(search.trim().toLowerCase());
  const items = (pieces: readonly Piece[]) =>
    pieces.map((piece) => <Item key={piece.name} piece={piece} {...handlers} />);
  const controls = CONTROLS.filter(({ name }) => holds(name));
  const usable = components.filter((component) => component.usable).map(componentPiece);
  const matching = usable.filter(({ name, description }) => holds(name) || holds(description));
  return (
    <aside class="palette" aria-label="Palette">
      <input
        type="search"
        placeholder="Search"
        aria-label="Search the palette"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {controls.length > 0 && (
        <>
          <h2 class="eyebrow">Control</h2>
          <div class="palette-controls">{items(controls)}</div>
        </>
      )}
      <h2 class="eyebrow">Components</h2>
      {items(matching)}
      {matching.length === 0 && (
        <p class="hint">
          {usable.length ? "None matches the search." : "There are none that you can use yet."}
        </p>
      )}
    </aside>
  );
}
