import { type Demo, demos } from "../demo/demo.ts";

export const findEnclosingDemo = (element: Element): Demo | undefined =>
  [...demos.values()].find((demo) => demo.root.contains(element));
