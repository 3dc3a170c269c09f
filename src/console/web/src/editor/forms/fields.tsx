// Controls that the editor's forms need beyond the console's own.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Field, type Labelled, SelectField, TextField } from "../../ui/field";
import { Icon, IconButton } from "../../ui/icon";

interface NameProps extends Labelled {
  value: string;
  problemOf: (name: string) => string | undefined;
  onRename: (name: string) => void;
}

/** A name is taken when the field is left, since references must not follow each half-typed one. */
export function NameField({ value, problemOf, onRename, error, ...labelled }: NameProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const problemWith = (name: string) => (name === value ? undefined : problemOf(name));

  function commit({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const name = currentTarget.value.trim();
    if (problemWith(name)) return;
    setTyped(null);
    if (name !== value) onRename(name);
  }

  return (
    <Field {...labelled} error={(typed === null ? undefined : problemWith(typed.trim())) ?? error}>
      {(control) => (
        <input
          {...control}
          value={typed ?? value}
          spellcheck={false}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onChange={commit}
          onKeyDown={(event) => {
            if (event.key === "Enter") commit(event);
            if (event.key === "Escape") setTyped(null);
            // The drawing knows nothing of this text yet, so undoing it is the browser's part.
            if (typed !== null && event.key === "z") event.stopPropagation();
          }}
        />
      )}
    </Field>
  );
}

interface NumberProps extends Labelled {
  value: number | undefined;
  placeholder?: string;
  onChange: (value: number | undefined) => void;
}

export function NumberField({ value, onChange, ...rest }: NumberProps) {
  // "1.0" must stay as it is typed, on the way to "1.05".
  const [typed, setTyped] = useState("");
  const numberIn = (text: string) => (text === "" ? undefined : Number(text));
  return (
    <TextField
      {...rest}
      type="number"
      min={0}
      step="any"
      value={numberIn(typed) === value ? typed : String(value ?? "")}
      onChange={(text) => {
        setTyped(text);
        onChange(numberIn(text));
      }}
    />
  );
}

/** Options for a select that also show a `value` that is not among them, so that it is not hidden. */
export function optionsWith(value: string, unset: string, choices: readonly string[]) {
  const all = [...new Set(value ? [...choices, value] : choices)].filter(Boolean);
  return [["", unset] as const, ...all.map((choice) => [choice, choice] as const)];
}

interface ChoiceProps extends Labelled {
  value: string;
  /** The label of the empty value. */
  unset: string;
  choices: readonly string[];
  onChange: (value: string) => void;
}

export function ChoiceField({ unset, choices, ...field }: ChoiceProps) {
  return <SelectField {...field} options={optionsWith(field.value, unset, choices)} />;
}

export function AddButton({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" class="button small add" onClick={onClick}>
      <Icon name="plus" />
      {label}
    </button>
  );
}

interface ListProps<T> extends Labelled {
  /** What one item is called. */
  noun: string;
  items: readonly T[];
  blank: T;
  /** `typedAt` is the row, if the change was typed into one. An empty list is `undefined`. */
  onChange: (items: T[] | undefined, typedAt?: number) => void;
  children: (item: T, change: (item: T) => void, name: string) => ComponentChildren;
}

export function ListField<T>({
  label,
  hint,
  error,
  noun,
  items,
  blank,
  onChange,
  children,
}: ListProps<T>) {
  const replace = (at: number) => (item: T) =>
    onChange(
      items.map((old, index) => (index === at ? item : old)),
      at,
    );
  const without = (at: number) =>
    items.length > 1 ? items.filter((_, index) => index !== at) : undefined;
  return (
    <div class="field" role="group" aria-label={label}>
      <div class="row">
        <span class="field-name grow">{label}</span>
        <IconButton icon="plus" label={`Add ${noun}`} onClick={() => onChange([...items, blank])} />
      </div>
      {items.map((item, at) => (
        <div class="row" key={at}>
          {children(item, replace(at), `${noun} ${at + 1}`)}
          <IconButton
            icon="close"
            label={`Remove ${noun} ${at + 1}`}
            onClick={() => onChange(without(at))}
          />
        </div>
      ))}
      {error && <p class="field-error">{error}</p>}
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

/** A row of a list. It is a textarea since an argument may be a script of several lines. */
export function Line({
  name,
  value,
  onChange,
}: {
  name: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <textarea
      class="line"
      rows={1}
      aria-label={name}
      spellcheck={false}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="panel-section stack" aria-label={title}>
      <h3 class="eyebrow">{title}</h3>
      {children}
    </section>
  );
}
