// From a new console to a downloaded result, all through the page. Each test builds on the last.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Page } from "playwright-core";
import { addNode, clickNode, connect, listedMistakes, panelOf, setValue } from "./drawing";
import { screenshot, TestConsole } from "./harness";
import {
  addUser,
  answer,
  button,
  chooseFile,
  dialog,
  download,
  fact,
  field,
  goTo,
  link,
  region,
  row,
  taskPanel,
  untilBadge,
  uploadComponent,
  type Script,
} from "./steps";

const TEXT = `the river runs to the sea
and the sea is never full
to the place where the river began
there the river runs again
and again
`;

let served: TestConsole;
let admin: Page, developer: Page, analyst: Page;

/** Counting waits for this file, so that the job can be seen while it runs. */
const gate = () => join(served.folder, "gate");

const scripts = (): Script[] => [
  {
    name: "split",
    description: "Deals the lines of a text into two halves.",
    inputs: ["text"],
    outputs: ["odd.txt", "even.txt"],
    body: `[ -s "$1" ] || { echo "the text has no lines" >&2; exit 3; }
awk 'NR % 2 == 1' "$1" >odd.txt
awk 'NR % 2 == 0' "$1" >even.txt`,
  },
  {
    name: "count",
    description: "Counts each word of a text.",
    inputs: ["text"],
    outputs: ["counts.txt"],
    body: `echo "counting $(wc -l <"$1") lines"
while [ -d '${served.folder}' ] && [ ! -e '${gate()}' ]; do sleep 0.1; done
tr ' ' '\\n' <"$1" | sort | uniq -c >counts.txt
echo "counted them all"`,
  },
  {
    name: "merge",
    description: "Adds up two lists of counts.",
    inputs: ["first", "second"],
    outputs: ["total.tsv"],
    body: `awk '{ n[$2] += $1 } END { for (w in n) print w "\\t" n[w] }' "$1" "$2" >total.tsv`,
  },
];

async function runTemplateOn(file: string): Promise<void> {
  await goTo(analyst, "Workflows");
  await button(row(analyst, "Word count"), "Run").click();
  await button(analyst, "Browse…").click();
  await dialog(analyst, "Choose a file").getByRole("button", { name: file }).waitFor();
  await screenshot(analyst, "file-picker");
  await dialog(analyst, "Choose a file").getByRole("button", { name: file }).click();
  await analyst.getByText("Predicted delay").waitFor();
  assert.equal(await row(region(analyst, "Preview"), "main").count(), 4);
  await screenshot(analyst, "run-dialog");
  await answer(analyst, "Run Word count", "Run");
}

before(async () => {
  served = await TestConsole.start({ sites: [{ name: "main", slots: 2 }] });
});
after(() => served.stop());

test("the set-up link makes the administrator, who makes accounts", async () => {
  const visitor = await served.newPage();
  await visitor.goto("/");
  await visitor.getByText("To set the administrator’s password").waitFor();
  await button(visitor, "Sign in").waitFor();
  await screenshot(visitor, "sign-in-before-setup");
  await visitor.close();

  admin = await served.setUp();
  await addUser(admin, "developer", "Developer");
  await addUser(admin, "analyst", "User");
  await row(admin, "analyst").waitFor();
  await screenshot(admin, "users");
  developer = await served.signIn("developer");
  analyst = await served.signIn("analyst");
  assert.equal(await link(analyst, "Users").count(), 0);
});

test("a developer's components are hidden until the administrator approves them", async () => {
  for (const script of scripts()) await uploadComponent(developer, script);
  await goTo(analyst, "Components");
  await row(analyst, "lpcp-study").waitFor();
  assert.equal(await row(analyst, "developer").count(), 0);

  for (const { name, body } of scripts()) {
    await goTo(admin, "Components");
    await link(admin, name).waitFor();
    await screenshot(admin, "components");
    await link(admin, name).click();
    await button(admin, `${name}.sh`).click();
    assert.equal(await admin.locator("pre").textContent(), `#!/bin/sh\n${body}\n`);
    await answer(admin, `${name}.sh`, "Close");
    await screenshot(admin, "component");
    await button(admin, "Approve").click();
    await answer(admin, "Approve version 1", "Approve");
    await untilBadge(admin, "Public");
  }
  await goTo(analyst, "Components");
  await row(analyst, "merge").waitFor();
  assert.equal(await row(analyst, "developer").count(), 3);
});

test("the developer drags out a forked word count, and publishes it", async () => {
  await goTo(developer, "Workflows");
  await link(developer, "New workflow").click();
  await field(panelOf(developer), "Name").fill("Word count");
  await field(panelOf(developer), "Description").fill(
    "Counts the words of a text, half at a time.",
  );
  await addNode(developer, "split", [0.5, 0.22]);
  await addNode(developer, "Fork", [0.5, 0.36], "fork");
  await addNode(developer, "count", [0.3, 0.49], "count-odd");
  await addNode(developer, "count", [0.7, 0.49], "count-even");
  await addNode(developer, "Join", [0.5, 0.62], "join");
  await addNode(developer, "merge", [0.5, 0.76]);
  await connect(developer, "Start", "split");
  await connect(developer, "split", "fork");
  for (const half of ["odd", "even"]) {
    await connect(developer, "fork", `count-${half}`);
    await connect(developer, `count-${half}`, "join");
    await setValue(developer, `count-${half}`, "text", { output: `split/${half}.txt` });
  }
  await connect(developer, "join", "merge");
  await connect(developer, "merge", "End");
  await setValue(developer, "split", "text", { parameter: "text" });
  await setValue(developer, "merge", "first", { output: "count-odd/counts.txt" });
  await setValue(developer, "merge", "second", { output: "count-even/counts.txt" });
  await button(developer, "Lay out").click();
  assert.deepEqual(await listedMistakes(developer), []);
  await screenshot(developer, "editor");

  await button(developer, "Publish").click();
  await answer(developer, "Publish as a template?", "Publish");
  await developer.getByText("Template", { exact: true }).waitFor();
  await goTo(developer, "Workflows");
  await row(region(developer, "Templates"), "Word count").waitFor();
  await screenshot(developer, "workflows");
  await link(developer, "Word count").click();
  await clickNode(developer, "split");
  assert.equal(await fact(taskPanel(developer, "split"), "text"), "The parameter “text”");
  await screenshot(developer, "workflow");
});

test("an ordinary user runs it on their own file, watches it, and downloads the counts", async () => {
  await goTo(analyst, "Files");
  await chooseFile(button(analyst, "Upload"), "river.txt", TEXT);
  await button(analyst, "river.txt").waitFor();
  await runTemplateOn("river.txt");

  await untilBadge(analyst, "Running");
  await clickNode(analyst, "count-odd");
  const panel = taskPanel(analyst, "count-odd");
  await panel.getByText("counting 3 lines").waitFor();
  assert.equal(await fact(panel, "Site"), "main");
  assert.equal(await fact(panel, "Component"), "count, version 1");
  await screenshot(analyst, "job-running");
  writeFileSync(gate(), "");
  await panel.getByText("counted them all").waitFor();
  assert.equal(await panel.locator("pre").textContent(), "counting 3 lines\ncounted them all\n");
  await untilBadge(analyst, "Succeeded");

  await button(panel, "Back to the overview").click();
  assert.equal(await fact(region(analyst, "Parameters"), "text"), "river.txt");
  await screenshot(analyst, "job-succeeded");
  const total = await download(link(analyst, "Download merge/total.tsv"));
  const words = TEXT.trim().split(/\s+/);
  const expected = [...new Set(words)].map(
    (word) => `${word}\t${words.filter((other) => other === word).length}`,
  );
  assert.deepEqual(total.trim().split("\n").sort(), expected.sort());

  await analyst.getByRole("tab", { name: "Timeline" }).click();
  await analyst.locator(".timeline").waitFor();
  assert.equal(await analyst.locator(".timeline-bar.state-succeeded").count(), 4);
  await screenshot(analyst, "job-timeline");
});

test("a failing node is selected by itself, and shows its cause and log", async () => {
  await goTo(analyst, "Files");
  await chooseFile(button(analyst, "Upload"), "empty.txt", "");
  await button(analyst, "empty.txt").waitFor();
  await runTemplateOn("empty.txt");

  await untilBadge(analyst, "Failed");
  const panel = taskPanel(analyst, "split");
  await panel.getByText("the text has no lines").waitFor();
  assert.match(await panel.locator(".notice").innerText(), /Cause of failure\s+.*status 3/);
  await screenshot(analyst, "job-failed");

  await goTo(admin, "Jobs");
  await row(admin, "Failed").waitFor();
  assert.equal(await row(admin, "analyst").count(), 2);
  await screenshot(admin, "jobs");
});
