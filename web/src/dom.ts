// Making and finding elements. A text is always put in as text.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(
  label: Child,
  action: () => void,
  attributes: Record<string, string> = {},
): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** What `action` throws is announced. */
export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", async () => {
    announce("");
    try {
      await action();
    } catch (error) {
      announce(sentence(error));
    }
  });
}

export function announce(message: string): void {
  byId("status").textContent = message;
}

/** Copies what is selected. Unlike the clipboard's own interface, this also works over plain HTTP. */
export function copySelection(): boolean {
  return document.execCommand("copy");
}

/** The engine's messages are written to follow `error: `. */
export function sentence(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}
