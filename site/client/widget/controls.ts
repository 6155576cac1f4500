// Turns what a person does in a widget into events for Python.
import { closest } from "../dom.ts";
import { onFilePicked } from "../files.ts";
import type { Send } from "./messages.ts";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function rowOf(element: Element): number | undefined {
  const row = element.closest<HTMLElement>("[data-row]")?.dataset.row;
  return row === undefined ? undefined : Number(row);
}

function isCheckbox(field: Field): field is HTMLInputElement {
  return field.type === "checkbox";
}

function differsFromDrawing(field: Field): boolean {
  if (field instanceof HTMLSelectElement) return !field.selectedOptions[0]?.defaultSelected;
  return isCheckbox(field)
    ? field.checked !== field.defaultChecked
    : field.value !== field.defaultValue;
}

function listenToFields(form: HTMLFormElement, send: Send): void {
  let gesture = 0;
  const report = (field: Field) => {
    const { sends: action = "set", name = field.name } = field.dataset;
    const value = isCheckbox(field) ? field.checked : field.value;
    send({ action, name, row: rowOf(field), value, gesture }, field);
  };
  form.addEventListener("input", (event) => report(event.target as Field));
  // Fired when a drag ends, or a field that was typed in is left.
  form.addEventListener("change", () => gesture++);
  form.addEventListener("submit", (event) => event.preventDefault());
  // Whatever was typed before this script arrived.
  for (const field of form.querySelectorAll<Field>("input, textarea, select")) {
    if (differsFromDrawing(field)) report(field);
  }
}

function listenToButtons(root: HTMLElement, send: Send): void {
  const picker = root.querySelector<HTMLInputElement>("input[type=file]");
  root.addEventListener("click", (event) => {
    if (closest(event, "[data-pick-file]")) picker?.click();
    const button = closest(event, "[data-action]");
    if (!(button instanceof HTMLButtonElement)) return;
    const { value, dataset } = button;
    const name = dataset.name ?? button.name;
    send({ action: dataset.action ?? "", name, value, row: rowOf(button) });
  });
  if (picker) onFilePicked(picker, (value) => send({ action: "import", value }));
}

function listenToKeys(form: HTMLFormElement, send: Send): void {
  form.addEventListener("keydown", (event) => {
    const tab = closest(event, "[role=tab]");
    if (tab && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      const tabs = [...form.querySelectorAll<HTMLElement>("[role=tab]")];
      const next = tabs.at(
        (tabs.indexOf(tab) + (event.key === "ArrowLeft" ? -1 : 1)) % tabs.length,
      );
      next?.focus();
      next?.click();
    }
    // Inside a text field, the browser's own undo is the one that people expect.
    const isTyping = closest(event, "textarea, input:not([type=range], [type=checkbox])");
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (isUndo && !isTyping && form.querySelector("[data-action=undo]")) {
      event.preventDefault();
      send({ action: event.shiftKey ? "redo" : "undo" });
    }
  });
}

export function listenToControls(root: HTMLElement, form: HTMLFormElement, send: Send): void {
  listenToFields(form, send);
  listenToButtons(root, send);
  listenToKeys(form, send);
}
