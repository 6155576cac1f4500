// How long saved work lasts: asks the browser to keep it, and says so in view when it cannot.
import { find } from "./dom.ts";
import { onSave, saveStatus } from "./storage.ts";

export function startKeeping(): void {
  const alert = find(document, "[data-storage-full]");
  let isDismissed = false;
  find(alert, "button").addEventListener("click", () => {
    alert.hidden = isDismissed = true;
  });
  onSave(() => {
    const isFull = saveStatus() === "full";
    isDismissed &&= isFull;
    alert.hidden = !isFull || isDismissed;
  });

  const show = (isKept: boolean) => document.body.toggleAttribute("data-persisted", isKept);
  let hasAsked = false;
  onSave(() => {
    // Firefox puts the question to the person, so it waits until they have done something.
    if (hasAsked || !navigator.userActivation?.hasBeenActive) return;
    hasAsked = true;
    navigator.storage?.persist().then(show, () => {});
  });
}
