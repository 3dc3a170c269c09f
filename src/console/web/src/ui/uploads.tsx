// Uploads to the workspace, one file at a time.
import { useEffect, useRef, useState } from "preact/hooks";
import { api, urls } from "../api/client";
import { useLeaveGuard } from "../router";
import { confirm } from "./confirm";
import { formatSize, joinPath, messageOf } from "./format";
import { IconButton } from "./icon";

interface Upload {
  file: File;
  path: string;
  controller: AbortController;
  fraction: number;
  error?: string;
}

export interface Uploads {
  list: Upload[];
  start: (folder: string, files: File[]) => void;
  dismiss: (upload: Upload) => void;
}

export const holdsResults = (folder: string) => /^jobs(\/|$)/.test(folder);

/** False if a file was in the way, and the user kept it. */
async function store({ file, path, controller }: Upload, onProgress: (fraction: number) => void) {
  if (controller.signal.aborted) return false;
  // Asked first, so that a large file is not sent only to be refused.
  const overwrite = await api.head(urls.file(path), 1).then(
    () => true,
    () => false,
  );
  const question = {
    title: "Replace the file?",
    message: `This folder already has “${file.name}”.`,
    action: "Replace",
    danger: true,
  };
  if (overwrite && !(await confirm(question))) return false;
  await api.uploadFile(path, file, { signal: controller.signal, onProgress, overwrite });
  return true;
}

/** Those that are not over when the caller leaves the screen are cancelled. */
export function useUploads(onStored: (path: string) => void): Uploads {
  const [list, setList] = useState<Upload[]>([]);
  const queue = useRef(Promise.resolve());
  const latest = useRef({ list, onStored });
  latest.current = { list, onStored };
  useLeaveGuard(list.some(({ error }) => !error));
  useEffect(() => () => latest.current.list.forEach(({ controller }) => controller.abort()), []);

  function dismiss({ controller }: Upload) {
    controller.abort();
    setList((all) => all.filter((other) => other.controller !== controller));
  }

  function update({ controller }: Upload, change: Partial<Upload>) {
    setList((all) =>
      all.map((one) => (one.controller === controller ? { ...one, ...change } : one)),
    );
  }

  async function send(upload: Upload) {
    try {
      const stored = await store(upload, (fraction) => update(upload, { fraction }));
      dismiss(upload);
      if (stored) latest.current.onStored(upload.path);
    } catch (error) {
      update(upload, { error: messageOf(error) });
    }
  }

  function start(folder: string, files: File[]) {
    for (const file of files) {
      const path = joinPath(folder, file.name);
      const upload = { file, path, controller: new AbortController(), fraction: 0 };
      setList((all) => [...all, upload]);
      queue.current = queue.current.then(() => send(upload));
    }
  }

  return { list, start, dismiss };
}

export function UploadList({ uploads }: { uploads: Uploads }) {
  if (uploads.list.length === 0) return null;
  return (
    <ul class="uploads" aria-label="Uploads">
      {uploads.list.map((upload) => (
        <li key={upload.controller} class="row">
          <span class="grow">{upload.file.name}</span>
          {upload.error ? (
            <span class="field-error" role="alert">
              {upload.error}
            </span>
          ) : (
            <>
              <span class="muted">{formatSize(upload.file.size)}</span>
              <progress value={upload.fraction} aria-label={upload.file.name} />
            </>
          )}
          <IconButton
            icon="close"
            label={upload.error ? "Dismiss" : "Cancel the upload"}
            onClick={() => uploads.dismiss(upload)}
          />
        </li>
      ))}
    </ul>
  );
}
