// The browser build has no file loader and no watcher. The published types leave out its parser.
declare module "nunjucks/browser/nunjucks.js" {
  import type { Environment } from "nunjucks";

  /** Lines and columns count from 0. `fields` names the members that hold its parts. */
  export interface Node {
    typename: string;
    lineno: number;
    colno: number;
    fields: string[];
    [field: string]: unknown;
  }

  type NodeClass = new (lineno: number, colno: number, ...fields: unknown[]) => Node;

  const nunjucks: {
    Environment: typeof Environment;
    installJinjaCompat(): void;
    nodes: Record<"Filter" | "Symbol" | "Literal" | "NodeList", NodeClass>;
    lexer: { lex(source: string): { lineno: number; colno: number } };
    parser: { Parser: new (tokens: object) => { parseAsRoot(): Node } };
    compiler: { Compiler: new (name: string) => { compile(root: Node): void; getCode(): string } };
    runtime: { memberLookup: (target: unknown, ...keys: unknown[]) => unknown };
  };
  export default nunjucks;
}

// The package's own entry reads files, and hooks into require.
declare module "handlebars/dist/cjs/handlebars.js" {
  import Handlebars from "handlebars";
  export default Handlebars;
}
