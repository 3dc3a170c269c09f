// Following a growing log, with no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { api } from "../../../src/console/web/src/api/client";
import { followLog } from "../../../src/console/web/src/jobs/log-reader";

for (const answered of ["in order", "last first"]) {
  test(`overlapping reads, answered ${answered}, keep the whole log`, async (context) => {
    let written = "one\n";
    const answers: (() => void)[] = [];
    context.mock.method(api, "log", (_job: number, _attempt: number, from: number) => {
      const offset = Math.max(from, 0);
      const part = { bytes: Buffer.from(written.slice(offset)), offset, size: written.length };
      return new Promise((resolve) => answers.push(() => resolve(part)));
    });
    const read = followLog(1, 1);

    async function readAfterEach(...additions: string[]): Promise<string[]> {
      const reads = additions.map((addition) => {
        written += addition;
        return read();
      });
      if (answered === "last first") answers.reverse();
      for (const answer of answers.splice(0)) answer();
      return (await Promise.all(reads)).map(({ text }) => text);
    }

    assert.deepEqual(await readAfterEach(""), ["one\n"]);
    assert.deepEqual(await readAfterEach("two\n", "three\n"), ["one\ntwo\n", "one\ntwo\nthree\n"]);
    assert.deepEqual(await readAfterEach("four\n"), ["one\ntwo\nthree\nfour\n"]);
  });
}
