interface Props {
  offset: number;
  size: number;
  total: number;
  onChange: (offset: number) => void;
}

/** Steps through a list of known length, and shows nothing if one page holds it all. */
export function Pager({ offset, size, total, onChange }: Props) {
  if (offset === 0 && total <= size) return null;
  const end = Math.min(offset + size, total);
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted grow">
        {Math.min(offset + 1, end)}–{end} of {total}
      </span>
      <button
        type="button"
        class="button small"
        disabled={offset === 0}
        onClick={() => onChange(offset - size)}
      >
        Previous
      </button>
      <button
        type="button"
        class="button small"
        disabled={end >= total}
        onClick={() => onChange(end)}
      >
        Next
      </button>
    </nav>
  );
}
