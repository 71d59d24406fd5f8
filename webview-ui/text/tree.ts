// A text as it is laid out. It can hold no address, handler or markup, so nothing in it can act.

/** A stretch of text. `at` is its place in the source, unless the layout added it. */
export interface Leaf {
  text: string;
  at?: number;
}

export type Tag =
  | "blockquote"
  | "code"
  | "del"
  | "div"
  | "em"
  | "hr"
  | "ins"
  | "li"
  | "mark"
  | "ol"
  | "p"
  | "s"
  | "span"
  | "strong"
  | "table"
  | "tbody"
  | "td"
  | "th"
  | "thead"
  | "tr"
  | "ul";

export interface Branch {
  tag: Tag;
  class?: string;
  /** The number of a list's item, as it was written. */
  value?: number;
  /** The numbers of the unsupported claims that end here. */
  claims?: number[];
  children: TextNode[];
}

export type TextNode = Leaf | Branch;
