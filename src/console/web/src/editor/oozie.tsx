import { useEffect, useMemo, useState } from "preact/hooks";
import { api } from "../api/client";
import type { OozieImport, OozieNote, OozieSource, Workflow } from "../api/types";
import { Dialog } from "../ui/dialog";
import { Field, SelectField } from "../ui/field";
import { FileField } from "../ui/file-picker";
import { FormDialog } from "../ui/form-dialog";
import { capitalised, plural } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Icon } from "../ui/icon";
import { Await } from "../ui/status";

function Notes({ notes }: { notes: readonly OozieNote[] }) {
  if (notes.length === 0) return <p class="muted">Nothing had to be changed or left out.</p>;
  const worstFirst = [...notes].sort((a, b) => Number(b.will_not_run) - Number(a.will_not_run));
  return (
    <ul class="notes" aria-label="Notes">
      {worstFirst.map(({ task, text, will_not_run }, index) => (
        <li key={index}>
          <div class="row">
            <strong>{task ?? "The workflow"}</strong>
            {will_not_run && <span class="badge state-ready">will not run</span>}
          </div>
          {capitalised(text)}
        </li>
      ))}
    </ul>
  );
}

interface UploadProps {
  label: string;
  hint?: string;
  required?: boolean;
  onChoose: (file: File | undefined) => void;
}

function UploadField({ label, hint, required, onChoose }: UploadProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          type="file"
          required={required}
          onChange={(event) => onChoose(event.currentTarget.files?.[0])}
        />
      )}
    </Field>
  );
}

function doneButton(onClose: () => void) {
  return (
    <button type="button" class="button primary" onClick={onClose}>
      Done
    </button>
  );
}

export function ImportDialog(props: {
  onImport: (imported: OozieImport) => void;
  onClose: () => void;
}) {
  const { onImport, onClose } = props;
  const [from, setFrom] = useState<"computer" | "workspace">("computer");
  const [xml, setXml] = useState<File>();
  const [properties, setProperties] = useState<File>();
  const [path, setPath] = useState("");
  const [imported, setImported] = useState<OozieImport>();

  async function submit() {
    const source: OozieSource =
      from === "workspace"
        ? { path }
        : { xml: (await xml?.text()) ?? "", properties: await properties?.text() };
    const answer = await api.importOozie(source);
    onImport(answer);
    setImported(answer);
  }

  function changeFrom(next: typeof from) {
    setFrom(next);
    setXml(undefined);
    setProperties(undefined);
  }

  if (imported)
    return (
      <Dialog
        title={`Imported ${plural(imported.workflow.tasks.length, "node")}`}
        wide
        onClose={onClose}
        footer={doneButton(onClose)}
      >
        <Notes notes={imported.notes} />
      </Dialog>
    );
  return (
    <FormDialog title="Import from Oozie" action="Import" onSubmit={submit} onClose={onClose}>
      <p class="muted">
        The workflow takes the place of this drawing. Undo brings the drawing back.
      </p>
      <SelectField
        label="From"
        value={from}
        onChange={changeFrom}
        options={[
          ["computer", "This computer"],
          ["workspace", "My workspace"],
        ]}
      />
      {from === "workspace" ? (
        <FileField
          label="workflow.xml"
          hint="Its job.properties and programs are found beside it."
          kind="file"
          required
          value={path}
          onChange={setPath}
        />
      ) : (
        <>
          <UploadField label="workflow.xml" required onChoose={setXml} />
          <UploadField
            label="job.properties"
            hint="Optional. It gives the parameters their defaults."
            onChoose={setProperties}
          />
        </>
      )}
    </FormDialog>
  );
}

function Download({ name, text }: { name: string; text: string }) {
  const address = useMemo(
    () => URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })),
    [text],
  );
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return (
    <a class="button" href={address} download={name}>
      <Icon name="download" />
      {name}
    </a>
  );
}

export function ExportDialog({ workflow, onClose }: { workflow: Workflow; onClose: () => void }) {
  const exported = useLoad(() => api.exportOozie(workflow), []);
  return (
    <Dialog title="Export to Oozie" wide onClose={onClose} footer={doneButton(onClose)}>
      <Await loaded={exported}>
        {({ xml, properties, notes }) => (
          <>
            <div class="row">
              <Download name="workflow.xml" text={xml} />
              <Download name="job.properties" text={properties} />
            </div>
            <Notes notes={notes} />
          </>
        )}
      </Await>
    </Dialog>
  );
}
