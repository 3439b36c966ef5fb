import { announce, byId, onClick } from "../dom";
import { saveFile } from "../files";
import { Terminal } from "../terminal";
import type { Tab } from "./tab";

export function promptTab(): Tab {
  const terminal = new Terminal(byId("prompt-terminal"));
  for (const example of byId("examples").children) {
    example.addEventListener("click", () => {
      // Otherwise a game would take the example for an answer.
      if (terminal.isAsking) terminal.stop();
      terminal.enter(example.textContent ?? "");
    });
  }
  onClick("save-transcript", async () => {
    const name = "session.transcript";
    announce("Replaying the session, to check it…");
    const text = await terminal.transcript();
    saveFile({ name, text });
    // What stands before the first run names the entries that are left out.
    const leftOut = text.slice(0, text.search(/^\$ guesswork/m)).trimEnd();
    announce(`Saved. To run it again: guesswork test ${name}\n${leftOut}`.trimEnd());
  });
  return { show: () => terminal.focus(), stop: () => terminal.interrupt() };
}
