import { indentWithTab } from "@codemirror/commands";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { codeSupport, editing, newLine } from "../code";
import { announce, byId, element, onClick } from "../dom";
import { openFile, projectFiles, saveFile, type TextFile } from "../files";
import { LINK_MARK, linkTo, scriptIn } from "../link";
import { ownScripts, reachableFiles, removeScript, storeScript, unusedName } from "../scripts";
import { load, store } from "../storage";
import { Terminal } from "../terminal";
import type { Tab } from "./tab";

const OWN = "Your scripts";
const DRIVERS = "The courses";
const STARTERS: Record<string, TextFile[]> = {
  [DRIVERS]: projectFiles(/^scripts\/(?!.*_questions)[^/]*$/),
  // The others read files.
  Examples: projectFiles(/^scripts\/examples\//).filter(({ text }) => !text.includes("ARGS")),
};

/** A starter becomes one of the user's own scripts with its first change. */
type Choice = { group: string; name: string };
const FIRST_CHOICE: Choice = { group: DRIVERS, name: "tour.rhai" };

export function scriptTab(): Tab {
  const terminal = new Terminal(byId("script-terminal"), reachableFiles());
  const [menu, linkField] = [byId<HTMLSelectElement>("scripts"), byId<HTMLInputElement>("script-link")];
  const view = new EditorView({ parent: byId("script-editor") });
  const groups = (): Record<string, TextFile[]> => ({ [OWN]: ownScripts(), ...STARTERS });
  const storedText = ({ group, name }: Choice) => groups()[group]?.find((it) => it.name === name)?.text;
  const shown = (): TextFile => ({ name: choice.name, text: view.state.doc.toString() });
  let choice = FIRST_CHOICE;

  function run(): boolean {
    announce("");
    terminal.runScript(choice.name, shown().text, reachableFiles());
    return true;
  }

  function choose(chosen: Choice): void {
    choice = chosen;
    store("script:choice", choice);
    const lists = Object.entries(groups()).filter(([, scripts]) => scripts.length > 0);
    const option = (group: string, { name }: TextFile) => new Option(name, JSON.stringify({ group, name }));
    menu.replaceChildren(
      ...lists.map(([label, scripts]) =>
        element("optgroup", { label }, ...scripts.map((it) => option(label, it))),
      ),
    );
    menu.value = JSON.stringify(choice);
    byId("remove-script").hidden = choice.group !== OWN;
    linkField.hidden = true;
  }

  const onChange = EditorView.updateListener.of(({ docChanged, startState }) => {
    if (!docChanged) return;
    // A script that another tab has changed is not overwritten.
    const isOurs = choice.group === OWN && storedText(choice) === startState.doc.toString();
    const name = isOurs ? choice.name : unusedName(choice.name);
    storeScript({ ...shown(), name });
    if (isOurs) linkField.hidden = true;
    else choose({ group: OWN, name });
  });
  const extensions = [
    Prec.high(
      keymap.of([
        { key: "Mod-Enter", run },
        { key: "Enter", run: newLine },
      ]),
    ),
    codeSupport((code) => terminal.complete(code)),
    keymap.of([indentWithTab]),
    lineNumbers(),
    editing("Script"),
    onChange,
  ];

  function edit(wanted: Choice): void {
    choose(storedText(wanted) === undefined ? FIRST_CHOICE : wanted);
    view.setState(EditorState.create({ doc: storedText(choice), extensions }));
  }

  function add({ name, text }: TextFile): void {
    const script = ownScripts().find((it) => it.text === text) ?? { name: unusedName(name), text };
    storeScript(script);
    edit({ group: OWN, name: script.name });
  }

  edit(load("script:choice", FIRST_CHOICE));
  menu.addEventListener("change", () => edit(JSON.parse(menu.value)));
  onClick("run-script", run);
  onClick("new-script", () => {
    add({ name: "script.rhai", text: "" });
    view.focus();
  });
  onClick("open-script", async () => add(await openFile()));
  onClick("save-script", () => saveFile(shown()));
  onClick("remove-script", () => {
    if (!confirm(`Remove ${choice.name} from this browser?`)) return;
    removeScript(choice.name);
    edit(FIRST_CHOICE);
    menu.focus();
  });
  onClick("share-script", async () => {
    linkField.value = await linkTo(shown().text);
    linkField.hidden = false;
    linkField.select();
    announce("This link holds the whole script.");
    // Where copying is not allowed, the link stays selected.
    await navigator.clipboard?.writeText(linkField.value).then(
      () => announce("The link is copied."),
      () => {},
    );
  });

  return {
    async show() {
      if (!location.hash.startsWith(LINK_MARK)) return view.focus();
      const fragment = location.hash;
      history.replaceState(null, "", "#script");
      add({ name: "shared.rhai", text: (await scriptIn(fragment)).replace(/\r\n?/g, "\n") });
      announce("This script came in a link. It will not run until you press Run.");
    },
  };
}
