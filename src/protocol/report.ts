// What the script of an HTML report needs.

export * from "../core/reports/html/page";
export { formatCount, plural } from "../core/runs/wording";
