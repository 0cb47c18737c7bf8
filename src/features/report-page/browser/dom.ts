/** A string is always text, never markup. What is false or undefined is passed over. */
export type Child = Node | string | false | undefined;

const present = (children: readonly Child[]): (Node | string)[] => children.flatMap((child) => child || []);

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...present(children));
  return made;
}

export function section(title: string, ...children: readonly Child[]): HTMLElement {
  return element("section", "", element("h2", "", title), ...children);
}

export function button(label: string, onPress: () => void): HTMLButtonElement {
  const made = element("button", "", label);
  made.addEventListener("click", onPress);
  return made;
}

/** Its body is made when it is first opened, which keeps a long session quick. */
export function disclosure(className: string, summary: readonly Child[], body: () => Child[]): HTMLDetailsElement {
  const details = element("details", className, element("summary", "", ...summary));
  details.addEventListener("toggle", () => details.append(element("div", "body", ...body())), { once: true });
  return details;
}

export interface PagedList {
  readonly root: HTMLElement;
  /** Draws the rows up to this one, and gives it. */
  reveal(index: number): Element | undefined;
}

/** Draws `pageSize` rows at a time. The focus goes to the first of those that the button adds. */
export function pagedList<Item>(items: readonly Item[], pageSize: number, row: (item: Item) => HTMLElement): PagedList {
  const list = element("div", "rows");
  const more = button("", () => {
    const first = reveal(list.childElementCount);
    if (first instanceof HTMLElement) (first.querySelector("summary") ?? first).focus();
  });
  more.className = "more";
  function reveal(index: number): Element | undefined {
    list.append(...items.slice(list.childElementCount, (Math.floor(index / pageSize) + 1) * pageSize).map(row));
    const left = items.length - list.childElementCount;
    more.textContent = left > pageSize ? `Show ${pageSize} more of ${left}` : `Show ${left} more`;
    more.hidden = left === 0;
    return list.children[index];
  }
  reveal(0);
  return { root: element("div", "", list, more), reveal };
}
