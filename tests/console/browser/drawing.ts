// Works the editor and the job graph with the mouse, as a user does.
import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";

/** A place on the canvas, as fractions of its width and height. */
export type Place = readonly [across: number, down: number];

/** Typed or chosen; a parameter, made if there is none; or `TASK/PATH`, an output of a task before. */
export type Value = string | { parameter: string } | { output: string };

export const canvasOf = (page: Page) => page.getByRole("group", { name: "Graph", exact: true });
export const panelOf = (page: Page) => page.getByRole("complementary", { name: "Details" });
export const mistakesOf = (page: Page) => page.getByRole("region", { name: "Mistakes" });

/** A task by its name, or "Start" or "End". Its classes tell its tone, such as `tone-bad`. */
export function nodeOf(page: Page, name: string): Locator {
  const isTerminal = name === "Start" || name === "End";
  const attribute = isTerminal
    ? `data-terminal=${name.toLowerCase()}`
    : `data-task=${JSON.stringify(name)}`;
  return canvasOf(page).locator(`[${attribute}]`);
}

export async function pointIn(target: Locator, [across, down]: Place = [0.5, 0.5]) {
  const box = await target.boundingBox();
  assert(box, "it is not on the screen");
  return { x: box.x + across * box.width, y: box.y + down * box.height };
}

export async function drag(page: Page, from: Locator, to: Locator, place?: Place): Promise<void> {
  const [start, end] = [await pointIn(from), await pointIn(to, place)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}

export async function rename(page: Page, name: string): Promise<void> {
  const field = panelOf(page).getByLabel("Name", { exact: true });
  await field.fill(name);
  await field.press("Enter");
  await nodeOf(page, name).waitFor();
}

/**
 * Drags a component, or a control such as "Fork", from the palette, and gives the node's name.
 * A new drawing has its start at about [0.5, 0.15] and its end at [0.5, 0.85]; a task is 0.22 by 0.08.
 */
export async function addNode(
  page: Page,
  piece: string,
  at: Place,
  name?: string,
): Promise<string> {
  const palette = page.getByRole("complementary", { name: "Palette" });
  const item = palette.getByRole("button", { name: piece, exact: true });
  await item.scrollIntoViewIfNeeded();
  await drag(page, item, canvasOf(page), at);
  await panelOf(page).getByRole("heading", { name: piece, exact: true }).waitFor();
  if (piece === "Start" || piece === "End") return piece;
  if (name !== undefined) await rename(page, name);
  return panelOf(page).getByLabel("Name", { exact: true }).inputValue();
}

export async function clickNode(page: Page, name: string): Promise<void> {
  await nodeOf(page, name).click();
  await nodeOf(page, name).and(page.locator(".is-selected")).waitFor();
}

/** Drags from one of a node's ports, and does not look at what comes of it. */
export async function dragConnection(page: Page, from: string, to: string, port = "out") {
  await drag(page, nodeOf(page, from).locator(`[data-port=${port}]`), nodeOf(page, to));
}

/** `on` is "error", or a decision's case. */
export async function connect(page: Page, from: string, to: string, on?: string): Promise<void> {
  await dragConnection(page, from, to, on === "error" ? "error" : "out");
  await panelOf(page).getByText(`From ${from} to ${to}`).waitFor();
  if (on !== undefined && on !== "error") await panelOf(page).getByLabel("Case").selectOption(on);
}

async function takeFromParameter(page: Page, source: Locator, name: string): Promise<void> {
  const label = `Parameter: ${name}`;
  if ((await source.locator("option").allTextContents()).includes(label)) {
    await source.selectOption({ label });
    return;
  }
  await source.selectOption({ label: "New parameter…" });
  const dialog = page.getByRole("dialog", { name: "New parameter" });
  await dialog.getByLabel("Name").fill(name);
  await dialog.getByRole("button", { name: "Add" }).click();
  await dialog.waitFor({ state: "detached" });
}

/** Selects a component's task, and sets one of its arguments. */
export async function setValue(page: Page, task: string, argument: string, value: Value) {
  await clickNode(page, task);
  const form = panelOf(page).getByRole("region", { name: "Arguments" });
  const source = form.getByLabel(`Source of ${argument}`, { exact: true });
  if (typeof value === "string") {
    if (await source.inputValue()) await source.selectOption("");
    const field = form.getByLabel(argument, { exact: true });
    const isSelect = await field.evaluate((element) => element.tagName === "SELECT");
    await (isSelect ? field.selectOption(value) : field.fill(value));
  } else if ("output" in value) await source.selectOption(`inputs:${value.output}`);
  else await takeFromParameter(page, source, value.parameter);
}

/** Waits until the server has checked the drawing as it is, and gives the lines of the list. */
export async function listedMistakes(page: Page): Promise<string[]> {
  await mistakesOf(page).and(page.locator("[aria-busy=false]")).waitFor();
  return mistakesOf(page).getByRole("listitem").allTextContents();
}
