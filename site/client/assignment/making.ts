// The form in which an instructor makes an assignment's link.
import { find, setText } from "../dom.ts";
import { copy } from "../files.ts";
import { isLocal, settings, t } from "../settings.ts";
import { fragmentFor } from "./link.ts";

export function startAssigning(root: HTMLElement): void {
  const form = find<HTMLFormElement>(root, "form");
  const link = find<HTMLInputElement>(root, "[data-assignment-link]");
  const typed = (name: string) => find<HTMLInputElement>(form, `[name=${name}]`).value.trim();
  const draw = () => {
    const ticked = [...form.querySelectorAll<HTMLInputElement>(":checked")];
    const keys = ticked.map(({ value }) => value);
    const minutes = ticked.reduce((all, { dataset }) => all + Number(dataset.minutes ?? 0), 0);
    const extra = ticked.some(({ dataset }) => !dataset.minutes) ? t("assignment.extra") : "";
    const status = keys.length
      ? t("assignment.size", { n: keys.length, minutes })
      : t("assignment.none");
    setText(find(root, "[data-assigning-status]"), `${status} ${extra}`);
    const fragment = fragmentFor({
      course: settings.course,
      keys,
      due: typed("due"),
      title: typed("title"),
    });
    link.value = find<HTMLAnchorElement>(root, "[data-preview]").href = new URL(
      fragment,
      location.href,
    ).href;
    const command = find(root, "[data-command]");
    command.textContent = `${command.dataset.command} --assignment "${link.value}"`;
    find(root, "[data-made]").hidden = !keys.length;
    setText(find(root, "[data-copied]"), "");
  };
  form.addEventListener("input", draw);
  form.addEventListener("submit", (event) => event.preventDefault());
  find(root, "[data-if-local]").hidden = !isLocal;
  find(root, "[data-copy]").addEventListener("click", async () => {
    link.select();
    setText(find(root, "[data-copied]"), await copy(link.value));
  });
  draw();
}
