import { closest } from "./dom.ts";
import { Widget } from "./widget/widget.ts";

const root = document.querySelector<HTMLElement>("[data-widget]");
if (root) {
  const widget = new Widget(root);
  void widget.start();
  document.addEventListener("click", (event) => {
    const changes = closest(event, "[data-try]")?.dataset.try;
    if (changes === undefined) return;
    widget.send({ action: "try", value: changes });
    root.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
  });
}
