import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon";

/** Stands where there is nothing to show, and says why. */
export function Placeholder(props: { icon: string; children: ComponentChildren }): VNode {
  return (
    <div class="placeholder" role="status">
      <Icon name={props.icon} />
      <div>{props.children}</div>
    </div>
  );
}
