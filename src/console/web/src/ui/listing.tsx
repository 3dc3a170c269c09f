import type { ComponentChildren } from "preact";
import type { Loaded } from "./hooks";
import { Await } from "./status";
import { Table } from "./table";

interface Props<Data, Row> {
  loaded: Loaded<Data>;
  rows: (data: Data) => Row[];
  label: string;
  columns: string[];
  empty: ComponentChildren;
  footer?: ComponentChildren;
  children: (row: Row, data: Data) => ComponentChildren;
}

/** A table on a card, or the reason that there is none. */
export function Listing<Data, Row>(props: Props<Data, Row>) {
  function content(data: Data) {
    const rows = props.rows(data);
    if (rows.length === 0) return props.empty;
    return (
      <Table label={props.label} columns={props.columns}>
        {rows.map((row) => props.children(row, data))}
      </Table>
    );
  }
  return (
    <Await loaded={props.loaded}>
      {(data) => (
        <div class="card">
          {content(data)}
          {props.footer}
        </div>
      )}
    </Await>
  );
}
