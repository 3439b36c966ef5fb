import { byId, element, onClick, sentence } from "../dom";
import { Engine, Failure } from "../engine";
import { openFile, projectFiles } from "../files";
import { folderOf, onFolderChange, ownNames, ownText, reachableFiles } from "../folder";
import { withLinks } from "../places";
import type { ReplayedRun } from "../protocol";
import { load, onChangeInAnotherTab, remove, store } from "../storage";
import type { Tab } from "./tab";

const COURSE_LOGS = projectFiles(/\.transcript$/);
const CHOOSE_A_SCRIPT = "For a handout's log, choose the script to hold to it. Yours are on the Script tab.";

export function transcriptTab(): Tab {
  const engine = new Engine();
  const [log, logMenu] = [byId<HTMLTextAreaElement>("log"), byId<HTMLSelectElement>("logs")];
  const [scriptMenu, picks] = [byId<HTMLSelectElement>("held-script"), byId<HTMLInputElement>("picks")];
  const [verdicts, stopButton] = [byId("verdicts"), byId<HTMLButtonElement>("stop-replay")];
  // A change to a course's log is stored apart from the user's own log.
  const storageKey = () => (logMenu.value ? `log:${logMenu.value}` : "log");
  const original = () => COURSE_LOGS.find(({ name }) => name === logMenu.value)?.text;

  /** A verdict holds only for the log, the script and the picks that it was reached with. */
  function forgetVerdicts(): void {
    if (engine.isBusy) engine.end();
    verdicts.replaceChildren();
    byId<HTMLButtonElement>("restore-log").disabled = [undefined, log.value].includes(original());
    picks.disabled = scriptMenu.value === "";
  }

  function showLog(): void {
    log.value = load(storageKey(), original() ?? "");
    forgetVerdicts();
  }

  function listScripts(): void {
    const chosen = scriptMenu.value;
    const names = ownNames().filter((name) => /\.(rhai|rb)$/.test(name));
    scriptMenu.replaceChildren(
      new Option("The script that it names", ""),
      ...names.map((it) => new Option(it)),
    );
    scriptMenu.value = names.includes(chosen) ? chosen : "";
    forgetVerdicts();
  }

  async function replay(): Promise<void> {
    if (engine.isBusy) return;
    const script = scriptMenu.value || null;
    const chosenPicks = picks.value.split(/[\s,]+/).filter(Boolean);
    stopButton.disabled = false;
    verdicts.replaceChildren(element("p", {}, "Replaying…"));
    try {
      const files = reachableFiles(folderOf(script ?? ""));
      verdicts.replaceChildren(...report(await engine.call("replay", log.value, files, script, chosenPicks)));
    } catch (error) {
      const kind = error instanceof Failure ? error.kind : null;
      const advice = kind === "refused" && !script ? CHOOSE_A_SCRIPT : "";
      verdicts.replaceChildren(kind === "ended" ? "" : element("p", {}, `${sentence(error)} ${advice}`));
    }
    stopButton.disabled = true;
    verdicts.scrollIntoView({ block: "nearest" });
  }

  logMenu.append(new Option("Your log", ""), ...COURSE_LOGS.map(({ name }) => new Option(name)));
  showLog();
  listScripts();
  onFolderChange(listScripts);
  onChangeInAnotherTab((key) => key === storageKey() && showLog());
  logMenu.addEventListener("change", showLog);
  scriptMenu.addEventListener("change", forgetVerdicts);
  picks.addEventListener("input", forgetVerdicts);
  log.addEventListener("input", () => {
    store(storageKey(), log.value);
    forgetVerdicts();
  });
  onClick("open-log", async () => {
    const { name, text } = await openFile();
    const isFree = ["", text].includes(load("log", ""));
    if (!isFree && !confirm(`Replace your log with ${name}?`)) return;
    logMenu.value = "";
    store("log", text);
    showLog();
  });
  onClick("restore-log", () => {
    if (!confirm(`Drop your changes to ${logMenu.value}?`)) return;
    remove(storageKey());
    showLog();
  });
  onClick("stop-replay", () => engine.end());
  onClick("replay", replay);
  return { show: () => log.focus(), stop: () => engine.end() };
}

function whatRan({ command, script }: ReplayedRun): (Node | string)[] {
  if (script === null) return [element("code", {}, command)];
  const isOwn = ownText(script.replace(/^\.\//, "")) !== null;
  const name = element("code", {}, script);
  return isOwn ? ["your ", name] : ["the built-in ", name, ", not a script of yours"];
}

function report(runs: ReplayedRun[]): HTMLElement[] {
  const failed = runs.filter((run) => run.fault !== null).length;
  const verdict = (run: ReplayedRun) =>
    element(
      "div",
      { class: `verdict ${run.fault ? "failed" : "passed"}` },
      element("strong", {}, run.fault ? "✗ Failed" : "✓ Passed"),
      `, from line ${run.line}: `,
      ...whatRan(run),
      run.fault ? element("pre", {}, ...withLinks(run.fault)) : "",
    );
  const legend = failed > 0 ? "Lines with - are the log's, and lines with + the program's." : "";
  return [
    element("h2", {}, `${runs.length - failed} passed, ${failed} failed`),
    ...runs.map(verdict),
    element("p", { class: "quiet" }, legend),
  ];
}
