import type { ComponentChildren } from "preact";

/** Headings that hold numbers, which line up on the right. */
const NUMERIC = new Set(["Size", "Duration", "Tasks", "Starts after", "Takes"]);

/** A column named "Actions" has no heading to the eye. */
export function Table(props: { label: string; columns: string[]; children: ComponentChildren }) {
  return (
    <table class="table" aria-label={props.label}>
      <thead>
        <tr>
          {props.columns.map((column) => (
            <th key={column} scope="col" class={NUMERIC.has(column) ? "number" : ""}>
              {column === "Actions" ? <span class="visually-hidden">{column}</span> : column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{props.children}</tbody>
    </table>
  );
}
