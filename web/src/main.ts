import { announce, byId, sentence } from "./dom";
import { adoptOlderScripts } from "./folder";
import { keepForOffline, needsReload } from "./offline";
import { gamesTab } from "./tabs/games";
import { promptTab } from "./tabs/prompt";
import { scriptTab } from "./tabs/script";
import type { Tab } from "./tabs/tab";
import { transcriptTab } from "./tabs/transcript";
import { engineModule } from "./wasm";

const MAKERS = new Map<string, () => Tab>([
  ["script", scriptTab],
  ["transcript", transcriptTab],
  ["games", gamesTab],
]);
const tabs = new Map<string, Tab>();
let shownTab: Tab | null = null;

async function showTab(): Promise<void> {
  const [wanted = ""] = location.hash.slice(1).split(/[=:]/);
  const name = MAKERS.has(wanted) ? wanted : "prompt";
  for (const section of document.querySelectorAll("section")) section.hidden = section.dataset.tab !== name;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  announce("");
  shownTab = tabs.get(name) ?? (MAKERS.get(name) ?? promptTab)();
  tabs.set(name, shownTab);
  try {
    await shownTab.show();
  } catch (error) {
    announce(sentence(error));
  }
}

/** Ctrl-C stops wherever the focus is, unless there is something to copy. */
function stopOnCtrlC(event: KeyboardEvent): void {
  const { target } = event;
  const isField = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
  const isCopying = isField
    ? target.selectionStart !== target.selectionEnd
    : getSelection()?.isCollapsed === false;
  if (event.ctrlKey && event.key === "c" && !isCopying && !event.defaultPrevented) shownTab?.stop?.();
}

async function start(): Promise<void> {
  if (await needsReload()) return location.reload();
  adoptOlderScripts();
  addEventListener("hashchange", showTab);
  addEventListener("keydown", stopOnCtrlC);
  byId("status").addEventListener("click", () => getSelection()?.isCollapsed && announce(""));
  void showTab();
  // Whatever needs the engine reports a failure to load it, and the page works without a cache.
  const keep = async () => {
    const isKept = await engineModule()
      .then(keepForOffline)
      .catch(() => false);
    if (isKept) byId("offline").hidden = false;
  };
  addEventListener("online", keep);
  await keep();
}

start().catch((error) => announce(sentence(error)));
