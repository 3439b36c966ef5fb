import { byId, element, onClick, sentence } from "../dom";
import { Engine } from "../engine";
import { openFile, projectFiles } from "../files";
import type { ReplayedRun } from "../protocol";
import { reachableFiles } from "../scripts";
import { load, store } from "../storage";
import type { Tab } from "./tab";

export function transcriptTab(): Tab {
  const engine = new Engine();
  const [log, menu] = [byId<HTMLTextAreaElement>("log"), byId<HTMLSelectElement>("logs")];
  const [verdicts, stopButton] = [byId("verdicts"), byId<HTMLButtonElement>("stop-replay")];
  const courseLogs = projectFiles(/\.transcript$/);

  // The log that the user typed stays stored, and is the menu's first item.
  menu.append(new Option("Your log", ""), ...courseLogs.map(({ name }) => new Option(name)));
  const showChosen = () => {
    log.value = courseLogs.find(({ name }) => name === menu.value)?.text ?? load("log", "");
    verdicts.replaceChildren();
  };
  const keep = () => {
    menu.value = "";
    store("log", log.value);
    verdicts.replaceChildren();
  };
  showChosen();
  menu.addEventListener("change", showChosen);
  log.addEventListener("input", keep);
  onClick("open-log", async () => {
    log.value = (await openFile()).text;
    keep();
  });
  onClick("stop-replay", () => engine.end());
  onClick("replay", async () => {
    if (engine.isBusy) return;
    stopButton.disabled = false;
    verdicts.replaceChildren(element("p", {}, "Replaying…"));
    const replayed = engine.upgrade().call("replay", log.value, reachableFiles());
    verdicts.replaceChildren(
      ...(await replayed.then(report, (error) => [element("p", {}, sentence(error))])),
    );
    stopButton.disabled = true;
    verdicts.scrollIntoView({ block: "nearest" });
  });
  return { show: () => log.focus() };
}

function report(runs: ReplayedRun[]): HTMLElement[] {
  const failed = runs.filter((run) => run.fault !== null).length;
  const verdict = ({ line, command, fault }: ReplayedRun) =>
    element(
      "div",
      { class: `verdict ${fault ? "failed" : "passed"}` },
      element("strong", {}, fault ? "✗ Failed" : "✓ Passed"),
      `, from line ${line}: `,
      element("code", {}, command),
      fault ? element("pre", {}, fault) : "",
    );
  const legend = failed > 0 ? "Lines with - are the log's, and lines with + the program's." : "";
  return [
    element("h2", {}, `${runs.length - failed} passed, ${failed} failed`),
    ...runs.map(verdict),
    element("p", { class: "quiet" }, legend),
  ];
}
