interface Props<T> {
  label: string;
  names: readonly T[];
  value: T;
  onChange: (name: T) => void;
}

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<T extends string>({ label, names, value, onChange }: Props<T>) {
  function step(list: HTMLElement, by = 0) {
    const at = (names.indexOf(value) + by + names.length) % names.length;
    const tab = list.querySelectorAll("button")[at];
    if (by === 0 || !tab) return;
    tab.focus();
    tab.click();
  }
  return (
    <div
      class="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={(event) => step(event.currentTarget, STEPS[event.key])}
    >
      {names.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === value}
          tabIndex={name === value ? 0 : -1}
          onClick={() => onChange(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
