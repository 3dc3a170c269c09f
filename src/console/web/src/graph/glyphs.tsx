/** Stroked paths on a 16 by 16 grid, shared by the canvas and the controls around it. */
export const GLYPHS = {
  start: "M5 3l8 5-8 5z",
  end: "M4 4h8v8H4z",
  decision: "M8 2l6 6-6 6-6-6z",
  fork: "M8 2v5M3 14v-3l5-4 5 4v3",
  join: "M8 14V9M3 2v3l5 4 5-4V2",
  kill: "M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM5.5 8h5",
  action: "M8 1.5l5.5 3v7l-5.5 3-5.5-3v-7zM2.5 4.5L8 7.5l5.5-3M8 7.5v7",
  tick: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  alert: "M8 3v6M8 12.5v.5",
  clock: "M8 3v5l4 2",
  skip: "M3 4l4 4-4 4M9 4l4 4-4 4",
  dots: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  minus: "M3 8h10",
  plus: "M3 8h10M8 3v10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  undo: "M6 3L2.5 6.5 6 10M3 6.5h7a3.25 3.25 0 010 6.5H8",
  redo: "M10 3l3.5 3.5L10 10M13 6.5H6A3.25 3.25 0 006 13h2",
} as const;

export type GlyphName = keyof typeof GLYPHS;

export function Glyph({ name }: { name: GlyphName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={GLYPHS[name]} />
    </svg>
  );
}

interface GlyphButtonProps {
  glyph: GlyphName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function GlyphButton({ glyph, label, disabled = false, onClick }: GlyphButtonProps) {
  return (
    <button
      type="button"
      class="button quiet icon-only"
      title={label}
      aria-label={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Glyph name={glyph} />
    </button>
  );
}
