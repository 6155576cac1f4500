// Damages what the page's own two parsers read. It must give a result or nothing, and never throw.
import { resume, suspend } from "../../site/client/scorm/suspend.ts";

const textContent = JSON.stringify({ root: "./", assignmentPrefix: "#assignment=2/" });
globalThis.document = { querySelector: () => ({ textContent }) };
globalThis.location = new URL("https://example.org/");
const { assignmentIn, fragmentFor } = await import("../../site/client/assignment/link.ts");

let state = 1;
function below(end) {
  state = (state * 48_271) % 2_147_483_647;
  return state % end;
}

function damaged(text) {
  const [start, odd] = [below(text.length), ["", ".", "/", ",", "%", "%E7", "-", "\ud800", "A"]];
  return (
    text.slice(0, start) + odd[below(odd.length)] + text.slice(start + [0, 1, 5, 999][below(4)])
  );
}

const stages = [{ slug: "a", key: "AAAAA", choices: ["x", "y"] }];
const { data } = suspend(stages, { a: { answer: "y", exercise: true, code: "x = 1" } }, 3);
const [, , sample] = process.argv;
const fragments = [sample, ...Array.from({ length: 500 }, () => damaged(sample))];
let resumed = 0;
for (let n = 0; n < 500; n++) resumed += Boolean(await resume(stages, damaged(data)));
const links = fragments.map((each) => [each, assignmentIn(each) ?? null]);
console.log(JSON.stringify({ resumed, links, written: fragmentFor(assignmentIn(sample)) }));
