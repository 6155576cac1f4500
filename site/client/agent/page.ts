// The script of /agent/. It is every page's script with the agent added, so no other page loads this.
import "../page.ts";
import { find } from "../dom.ts";
import { Desk } from "./desk.ts";

new Desk(find(document, "[data-agent]"));
