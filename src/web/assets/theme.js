// The light or dark theme, which follows the system until the reader chooses one.

import { html, icon } from "./dom.js";

const THEME_ITEM = "testgame-theme";
const THEME_ICON = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2v14a7 7 0 0 1 0-14z";

export function themeButton() {
  const label = "Light or dark";
  return html(
    "button.theme",
    { "aria-label": label, title: label, onclick: switchTheme },
    icon(THEME_ICON),
  );
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  try {
    localStorage.setItem(THEME_ITEM, dataset.theme);
  } catch {
    // Without storage the choice lasts until a reload.
  }
}

export function restoreTheme() {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(THEME_ITEM) ?? "";
  } catch {
    // Without storage the system's theme is used.
  }
}
