import { api } from "../api/client";

const TAIL_BYTES = 200_000;

export interface LogTail {
  text: string;
  /** Whether the log has more before `text`. */
  isCut: boolean;
}

/** Gives a function that reads the log's end, asking each time only for what is new. */
export function followLog(job: number, attempt: number): () => Promise<LogTail> {
  let known = { bytes: new Uint8Array(), end: 0 };
  return async () => {
    // Reads may overlap, so each builds on what was known when it began.
    const { bytes, end } = known;
    let part = await api.log(job, attempt, end === 0 ? -TAIL_BYTES : end);
    if (part.offset + part.bytes.length < part.size)
      part = await api.log(job, attempt, -TAIL_BYTES);
    const before = part.offset === end ? bytes : new Uint8Array();
    const joined = new Uint8Array(before.length + part.bytes.length);
    joined.set(before);
    joined.set(part.bytes, before.length);
    known = { bytes: joined.slice(-TAIL_BYTES), end: part.offset + part.bytes.length };
    // As a stream, so that a character whose last bytes are still to come is held back.
    const text = new TextDecoder().decode(known.bytes, { stream: true });
    return { text, isCut: known.end > known.bytes.length };
  };
}

export async function downloadLog(job: number, attempt: number): Promise<void> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let offset = 0, size = 1; offset < size;) {
    const part = await api.log(job, attempt, offset);
    if (part.bytes.length === 0) break;
    parts.push(part.bytes.slice());
    offset += part.bytes.length;
    size = part.size;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "text/plain" }));
  link.download = `job-${job}-attempt-${attempt}.log`;
  link.click();
  URL.revokeObjectURL(link.href);
}
