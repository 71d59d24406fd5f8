// The script of an HTML report. The rest of the page is there without it.
import { render } from "preact";
import { DATA_ID, LIST_ID, type ListedRow } from "../../src/protocol/report";
import "./report.css";
import { RowList } from "./row-list";

const place = document.getElementById(LIST_ID);
if (place) {
  const rows = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? "[]") as ListedRow[];
  place.replaceChildren();
  render(<RowList rows={rows} />, place);
  document.body.classList.add("listed");
}
