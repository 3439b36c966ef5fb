import { loadFirstBuild, loadQuickBuild } from "./builds";
import { announce, sentence } from "./dom";
import { gamesTab } from "./tabs/games";
import { promptTab } from "./tabs/prompt";
import { scriptTab } from "./tabs/script";
import type { Tab } from "./tabs/tab";
import { transcriptTab } from "./tabs/transcript";

const ISOLATION_MILLISECONDS = 3000;
const MAKERS = new Map<string, () => Tab>([
  ["script", scriptTab],
  ["transcript", transcriptTab],
  ["games", gamesTab],
]);
const tabs = new Map<string, Tab>();

/** Installs `isolate.js`, and tells whether a reload would help. That is tried only once. */
async function prepareIsolation(): Promise<boolean> {
  const hasTried = history.state === "isolating";
  history.replaceState(null, "");
  if (crossOriginIsolated || hasTried || !("serviceWorker" in navigator)) return false;
  const installed = navigator.serviceWorker.register("isolate.js").then(() => navigator.serviceWorker.ready);
  const late = new Promise((resolve) => setTimeout(resolve, ISOLATION_MILLISECONDS));
  return Boolean(await Promise.race([installed, late]).catch(() => false));
}

async function showTab(): Promise<void> {
  const [wanted = ""] = location.hash.slice(1).split("=");
  const name = MAKERS.has(wanted) ? wanted : "prompt";
  for (const section of document.querySelectorAll("section")) section.hidden = section.dataset.tab !== name;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  announce("");
  // The prompt waits with that for its first result.
  if (name !== "prompt") void loadQuickBuild();
  const tab = tabs.get(name) ?? (MAKERS.get(name) ?? promptTab)();
  tabs.set(name, tab);
  try {
    await tab.show();
  } catch (error) {
    announce(sentence(error));
  }
}

async function start(): Promise<void> {
  if (await prepareIsolation()) {
    history.replaceState("isolating", "");
    return location.reload();
  }
  await loadFirstBuild();
  addEventListener("hashchange", showTab);
  await showTab();
}

start().catch((error) => announce(`The engine could not be loaded. ${sentence(error)}`));
