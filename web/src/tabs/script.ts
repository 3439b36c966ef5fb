import { announce, byId, copySelection, element, onClick } from "../dom";
import { Editor } from "../editor";
import { Engine } from "../engine";
import { openFile, PROJECT_FILES, projectFiles, saveFile, type TextFile } from "../files";
import * as folder from "../folder";
import { addFilesIn, isLink, linkTo, withImports } from "../link";
import { placeIn } from "../places";
import type { Finding } from "../protocol";
import { load, store } from "../storage";
import { Terminal } from "../terminal";
import type { Tab } from "./tab";

const OWN = "Your scripts";
/** A starter becomes one of the user's own scripts with its first change. */
const STARTERS = {
  "The courses": projectFiles(/^scripts\/(?!.*_questions)[^/]*$/),
  // The others take arguments.
  Examples: projectFiles(/^scripts\/examples\//).filter(({ text }) => !text.includes("ARGS")),
};
const FIRST_PATH = "scripts/tour.rhai";

type MenuItem = { group: string; name: string; path: string };

function menuItems(): MenuItem[] {
  const starters = Object.entries(STARTERS).flatMap(([group, files]) =>
    files.map(({ name, path }) => ({ group, name, path })),
  );
  return [...folder.ownNames().map((name) => ({ group: OWN, name, path: name })), ...starters];
}

/** Null if the user cancels. */
function askForName(question: string, suggestion: string): string | null {
  const typed = prompt(question, suggestion)?.trim();
  if (!typed) return null;
  const name = /\.\w+$/.test(typed) ? typed : `${typed}.rhai`;
  if (!folder.isFileName(name)) throw new Error(`a file cannot be called ${name}`);
  if (name === suggestion && folder.ownText(name) !== null) return null;
  if (folder.ownText(name) !== null) throw new Error(`you already have a file called ${name}`);
  return name;
}

export function scriptTab(): Tab {
  const terminal = new Terminal(byId("script-terminal"));
  const [menu, linkField] = [byId<HTMLSelectElement>("scripts"), byId<HTMLInputElement>("script-link")];
  // The terminal's own worker may be busy with a run.
  const checker = new Engine();
  const editor = new Editor(byId("script-editor"), {
    run,
    onEdit,
    complete: (code) => terminal.complete(code),
    check,
  });
  const isOwn = () => folder.ownText(editor.path) !== null;
  const shown = (): TextFile => ({
    name: isOwn() ? editor.path : editor.path.slice(folder.folderOf(editor.path).length),
    text: editor.text,
  });

  function run(): void {
    announce("");
    terminal.runScript(editor.path, editor.text);
  }

  /** A check that fails shows nothing, since a run would tell of the same failure. */
  async function check(text: string): Promise<Finding[]> {
    const { path } = editor;
    if (!path.endsWith(".rhai")) return [];
    return checker.call("check", path, text, folder.reachableFiles(folder.folderOf(path))).catch(() => []);
  }

  function onEdit(text: string): void {
    if (!isOwn()) editor.path = folder.unusedName(shown().name);
    folder.storeEdit({ name: editor.path, text });
  }

  /** Shows the first starter if there is no such file. */
  function edit(wanted: string): void {
    const textOf = (path: string) => folder.ownText(path) ?? PROJECT_FILES[path];
    const path = textOf(wanted) === undefined ? FIRST_PATH : wanted;
    editor.show(path, textOf(path) ?? "");
    const items = menuItems();
    const groups = Map.groupBy(items, ({ group }) => group);
    menu.replaceChildren(
      ...[...groups].map(([label, files]) =>
        element("optgroup", { label }, ...files.map((it) => new Option(it.name, it.path))),
      ),
    );
    menu.value = path;
    const item = items.find((it) => it.path === path);
    if (item) store("script:choice", { group: item.group, name: item.name });
    for (const id of ["rename-script", "remove-script"]) byId<HTMLButtonElement>(id).disabled = !isOwn();
    linkField.hidden = true;
  }

  function add(file: TextFile): void {
    folder.storeFile(file);
    edit(file.name);
    editor.focus();
  }

  const last = load<Partial<MenuItem>>("script:choice", {});
  edit(menuItems().find((it) => it.group === last.group && it.name === last.name)?.path ?? FIRST_PATH);
  // An editor cannot be changed while it reports an edit of its own.
  folder.onFolderChange(() => queueMicrotask(() => edit(editor.path)));
  menu.addEventListener("change", () => edit(menu.value));
  onClick("run-script", run);
  onClick("new-script", () => {
    const name = askForName("A name for the new file:", folder.unusedName("script.rhai"));
    if (name) add({ name, text: "" });
  });
  onClick("open-script", async () => {
    const { name, text } = await openFile();
    const isFree = [null, text].includes(folder.ownText(name));
    const chosen =
      isFree || confirm(`Replace your ${name} with the one that you have opened?`)
        ? name
        : askForName("Then give the opened file another name:", folder.unusedName(name));
    if (chosen) add({ name: chosen, text });
  });
  onClick("save-script", () => saveFile(shown()));
  onClick("rename-script", () => {
    const [name, newName] = [editor.path, askForName(`A new name for ${editor.path}:`, editor.path)];
    if (!newName) return;
    editor.path = newName;
    folder.renameFile(name, newName);
  });
  onClick("remove-script", () => {
    const { path, text } = editor;
    if (!confirm(`Remove ${path} from this browser?`)) return;
    if (folder.ownText(path) !== text)
      throw new Error(`${path} has just changed in another tab, so it stays`);
    folder.removeFile(path);
    menu.focus();
  });
  onClick("share-script", async () => {
    const files = withImports(shown());
    linkField.value = await linkTo(files);
    linkField.hidden = false;
    linkField.select();
    const holds = `It holds ${files.map(({ name }) => name).join(", ")}.`;
    announce(`${copySelection() ? "The link is copied." : "Copy this link."} ${holds}`);
  });

  return {
    async show() {
      const [fragment, place] = [location.hash, placeIn(location.hash)];
      history.replaceState(null, "", "#script");
      if (place) {
        edit(place.path);
        editor.goTo(place.line, place.column);
      } else if (isLink(fragment)) {
        const names = await addFilesIn(fragment);
        edit(names[0] ?? FIRST_PATH);
        announce(`The link has brought ${names.join(", ")}. It will not run until you press Run.`);
      } else {
        editor.focus();
      }
    },
    stop: () => terminal.interrupt(),
  };
}
