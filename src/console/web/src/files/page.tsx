import { useState } from "preact/hooks";
import { api, urls } from "../api/client";
import type { FolderEntry } from "../api/types";
import { navigate, paths } from "../router";
import { ChooseFiles } from "../ui/choose-files";
import { TextField } from "../ui/field";
import { Breadcrumbs, useFolder } from "../ui/folder";
import { FormDialog } from "../ui/form-dialog";
import { formatSize, formatTime, joinPath } from "../ui/format";
import { Icon, IconButton } from "../ui/icon";
import { Listing } from "../ui/listing";
import { Page } from "../ui/page";
import { Empty } from "../ui/status";
import { perform } from "../ui/toast";
import { holdsResults, UploadList, useUploads } from "../ui/uploads";
import { DropZone } from "./drop-zone";
import { DownloadLink, FilePreview } from "./preview";

const COLUMNS = ["Name", "Size", "Changed", "Actions"];

function NewFolder({ parent, onClose }: { parent: string; onClose: () => void }) {
  const [name, setName] = useState("");
  const create = () => api.createFolder(joinPath(parent, name.trim())).then(onClose);
  return (
    <FormDialog title="New folder" action="Create" onSubmit={create} onClose={onClose}>
      <TextField label="Name" required value={name} onChange={setName} />
    </FormDialog>
  );
}

function EntryRow(props: { folder: string; entry: FolderEntry; onDeleted: () => void }) {
  const { name, is_folder, size, changed_at } = props.entry;
  const path = joinPath(props.folder, name);
  const [previewing, setPreviewing] = useState(false);

  function remove() {
    perform(() => api.deleteFile(path).then(props.onDeleted), {
      title: `Delete “${name}”?`,
      message: `${is_folder ? "Everything in it goes too. " : ""}This cannot be undone.`,
      action: "Delete",
      danger: true,
    });
  }

  return (
    <tr>
      <td>
        <div class="row">
          <Icon name={is_folder ? "folder" : "file"} />
          {is_folder ? (
            <a class="name" href={paths.files(path)}>
              {name}
            </a>
          ) : (
            <button class="link" onClick={() => setPreviewing(true)}>
              {name}
            </button>
          )}
        </div>
        {previewing && (
          <FilePreview
            name={name}
            address={urls.file(path)}
            size={size ?? 0}
            isResult={holdsResults(path)}
            onClose={() => setPreviewing(false)}
          />
        )}
      </td>
      <td class="number">{formatSize(is_folder ? null : size)}</td>
      <td class="time">{formatTime(changed_at)}</td>
      <td class="actions">
        <div class="row">
          {!is_folder && <DownloadLink name={name} address={urls.file(path)} />}
          {path !== "jobs" && <IconButton icon="trash" label={`Delete ${name}`} onClick={remove} />}
        </div>
      </td>
    </tr>
  );
}

export function FilesPage({ folder }: { folder: string }) {
  const { loaded, pager } = useFolder(folder);
  const uploads = useUploads(loaded.reload);
  const [naming, setNaming] = useState(false);
  const upload = holdsResults(folder) ? undefined : (files: File[]) => uploads.start(folder, files);
  const advice = upload ? "Drop files here to upload them." : "Jobs put their results here.";

  function closeDialog() {
    setNaming(false);
    loaded.reload();
  }

  const actions = upload && (
    <>
      <button class="button" onClick={() => setNaming(true)}>
        New folder
      </button>
      <ChooseFiles label="Upload" primary onChoose={upload} />
    </>
  );
  return (
    <Page
      title="Files"
      subtitle="Your private workspace: inputs for your jobs, and their results."
      actions={actions}
    >
      <DropZone onFiles={upload}>
        <div class="row">
          <Breadcrumbs path={folder} onOpen={(path) => navigate(paths.files(path))} />
          <span class="hint">{advice}</span>
        </div>
        <UploadList uploads={uploads} />
        <Listing
          loaded={loaded}
          rows={({ entries }) => entries}
          label="Files"
          columns={COLUMNS}
          empty={<Empty icon="folder" title="This folder is empty" />}
          footer={pager}
        >
          {(entry) => (
            <EntryRow key={entry.name} folder={folder} entry={entry} onDeleted={loaded.reload} />
          )}
        </Listing>
      </DropZone>
      {naming && <NewFolder parent={folder} onClose={closeDialog} />}
    </Page>
  );
}
