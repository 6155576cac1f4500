import { Idiomorph } from "idiomorph";
import { reorderLists } from "./glide.ts";

const FIELD_STATE = ["aria-invalid", "aria-describedby", "readonly", "max"];
// With none of these in it, a part has nothing to keep or to animate, and is simply replaced.
const HOLDS_STATE = / (id|tabindex|style)=|<(details|input|textarea|select|button|a|svg)\b/;
// Given a string, Idiomorph would make a whole new document to parse each one in.
const parser = document.createElement("template");

/** Whether the markup is the same. It says nothing of what a person has typed into the fields. */
export function hasMarkup(target: Element, html: string): boolean {
  const wanted = target.cloneNode() as Element;
  parser.innerHTML = html;
  wanted.append(parser.content);
  return wanted.isEqualNode(target);
}

/** Makes `target` match `html`, except for what a person has put into the `held` fields. */
export function patch(target: Element, html: string, held: Set<Element>): void {
  if (!(HOLDS_STATE.test(html) || target.contains(document.activeElement))) {
    target.innerHTML = html;
    return;
  }
  const focused = document.activeElement;
  parser.innerHTML = html;
  const glide = reorderLists(target, parser.content);
  Idiomorph.morph(target, [...parser.content.childNodes], {
    morphStyle: "innerHTML",
    restoreFocus: true,
    callbacks: {
      beforeNodeMorphed(current, wanted) {
        if (!(current instanceof Element && wanted instanceof Element)) return true;
        if (wanted.hasAttribute("data-same")) return false; // See lab/shared/parts.py.
        if (current.hasAttribute("data-own")) return false; // The page's script looks after it.
        if (current.matches(".block")) return !current.isEqualNode(wanted); // Most stand still.
        if (!held.has(current)) return true;
        // Touching the value, even to write the same text, would end an IME's composition.
        for (const name of FIELD_STATE) {
          const value = wanted.getAttribute(name);
          if (value === null) current.removeAttribute(name);
          else if (value !== current.getAttribute(name)) current.setAttribute(name, value);
        }
        return false;
      },
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  // Moving a row takes the focus away from whatever is in it.
  if (focused instanceof HTMLElement && focused !== document.activeElement && focused.isConnected) {
    focused.focus({ preventScroll: true });
  }
  glide();
}
