import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import "../styles/text.css";
import { Button } from "./button";

/** Cuts what is taller than `--cut`, with a button to see it all. It never scrolls by itself. */
export function Cut(props: { class?: string; children: ComponentChildren }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isTall, setTall] = useState(false);
  const [hidesMarks, setHidesMarks] = useState(false);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const [outer, inner] = [frame.current, content.current];
    if (!outer || !inner || open) return;
    const observer = new ResizeObserver(() => {
      setTall(inner.offsetHeight > outer.offsetHeight + 1);
      const last = Array.from(inner.querySelectorAll("del, ins, mark")).at(-1);
      const { bottom } = outer.getBoundingClientRect();
      setHidesMarks(last !== undefined && last.getBoundingClientRect().bottom > bottom);
    });
    observer.observe(inner);
    return () => observer.disconnect();
  }, [open, props.children]);

  function toggle(): void {
    setOpen(!open);
    // The page has just become shorter, which would leave the reader far below this text.
    if (open) requestAnimationFrame(() => frame.current?.scrollIntoView({ block: "nearest" }));
  }

  const showAll = hidesMarks ? "Show all, with more marked words" : "Show all";
  return (
    <div class={props.class}>
      <div ref={frame} class="cut" data-open={open} data-tall={isTall}>
        <div ref={content} dir="auto">
          {props.children}
        </div>
      </div>
      {isTall && <Button onClick={toggle}>{open ? "Show less" : showAll}</Button>}
    </div>
  );
}

export function TextBox({ children }: { children: ComponentChildren }): VNode {
  return <Cut class="text">{children}</Cut>;
}
