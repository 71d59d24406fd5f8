import type { ClassFilter } from "../../src/protocol/results";
import { useShowRows } from "../judge/use-show-rows";
import { usePanel } from "../panel-context";

interface Toggle {
  type: "button";
  "aria-pressed": boolean;
  onClick: () => void;
}

/** The props of a button that lists the rows of some classes alone, and all rows when pressed again. */
export function useClassFilter(): (classes: ClassFilter) => Toggle {
  const { state } = usePanel();
  const showRows = useShowRows();
  const shown = state.query.classes;
  return ({ expected, actual }) => {
    const chosen = shown !== undefined && shown.expected === expected && shown.actual === actual;
    const classes = chosen ? undefined : { expected, actual };
    return {
      type: "button",
      "aria-pressed": chosen,
      onClick: () => showRows({ classes }),
    };
  };
}
