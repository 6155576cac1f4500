// Built as a script of its own, so that a page pays for it only near an exercise.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface CodeView {
  read(): string;
  write(code: string): void;
  select(from: number, to: number): void;
}

const ONE_DAY_MS = 86_400_000;
// The class names of Pygments, so that one style sheet colours all code.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s2" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

export function replaceTextArea(area: HTMLTextAreaElement, onEdit: (code: string) => void) {
  const view = new EditorView({
    doc: area.value,
    selection: { anchor: area.selectionStart, head: area.selectionEnd },
    extensions: [
      pythonLanguage,
      syntaxHighlighting(colours),
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      // Mod-Enter is left to the exercise, where it means Check.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap]),
      keymap.of([...historyKeymap, indentWithTab]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "aria-label": area.getAttribute("aria-label") ?? "",
        "aria-describedby": area.getAttribute("aria-describedby") ?? "",
        tabindex: "0", // Editable text is a tab stop already, but axe looks for the attribute.
      }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const isWritten = transactions.some((each) => each.annotation(Transaction.remote));
        if (docChanged && !isWritten) onEdit(state.doc.toString());
      }),
    ],
  });
  // Someone who tabs in can tab straight out. Tab indents after a click, or any other key.
  view.contentDOM.addEventListener("focus", () => view.setTabFocusMode(ONE_DAY_MS));
  view.contentDOM.addEventListener("click", () => view.setTabFocusMode(false));

  const hadFocus = document.activeElement === area;
  area.replaceWith(view.dom);
  if (hadFocus) view.focus();
  return {
    read: () => view.state.doc.toString(),
    write: (insert) =>
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        annotations: Transaction.remote.of(true),
      }),
    select(anchor, head) {
      view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
      view.focus();
    },
  } satisfies CodeView;
}
