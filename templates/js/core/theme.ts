// The light/dark theme switch. Until it is used, the system preference applies.
import { type Feature, queryElements } from "./dom.ts";
import { writeStorage } from "./storage.ts";

export const mountThemeSwitch: Feature = (page) => {
  const html = document.documentElement;
  for (const button of queryElements(page, ".theme-switch")) {
    button.onclick = () => {
      html.dataset.theme = getComputedStyle(html).colorScheme === "dark" ? "light" : "dark";
      writeStorage("theme", html.dataset.theme);
    };
  }
};
