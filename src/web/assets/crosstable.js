// The crosstable: every pair's score, shaded as a heat map.

import { ARROWS, address, html, paint, sectionHead } from "./dom.js";
import { teamLink, teamName } from "./names.js";
import { whyOut } from "./notes.js";
import { load } from "./source.js";
import { halves } from "./words.js";

/** @import {Crosstable} from "./tournament_types.js" */
/** @import {View} from "./types.js" */

/** A larger field is shown a block of this many rows and columns at a time. */
const BLOCK = 100;
/** Up to this many columns, the cells are drawn larger. */
const ROOMY = 24;
const INSTRUCTIONS =
  "Each row's points against each column. Point at a cell, or use the arrow keys.";

/** @returns {View} */
export function crosstableView() {
  const element = html("section.panel.crosstable");
  /** @type {Crosstable} */
  let teams = [];
  /** The selected row and column, and the first row and column that are shown. */
  let [cursor, corner] = [
    [-1, -1],
    [0, 0],
  ];

  const block = (/** @type {number} */ axis) =>
    [...teams.keys()].slice(corner[axis], corner[axis] + BLOCK);

  const reading = () => {
    const [[name, meetings], [opponent]] = cursor.map((at) => teams[at] ?? []);
    if (!meetings || cursor[0] === cursor[1]) return INSTRUCTIONS;
    const [, points, games] = meetings.find(([column]) => column === cursor[1]) ?? [];
    const result = games ? `${halves(points ?? 0)} out of ${games}` : "no games";
    const named = (/** @type {string} */ team) => [
      html("bdi", {}, team),
      whyOut(team) && ` (${whyOut(team)})`,
    ];
    return [...named(name), " against ", ...named(opponent), `: ${result}`];
  };

  /** Updates only the highlight, since redrawing thousands of cells would lag the pointer. */
  const showCursor = () => {
    for (const old of element.querySelectorAll(".picked")) old.classList.remove("picked");
    const rows = element.querySelector("table")?.rows;
    const [row, column] = cursor.map((at, axis) => at - corner[axis] + 1);
    const cell = row > 0 && column > 0 ? rows?.[row]?.cells[column] : undefined;
    if (cell) {
      [cell, rows?.[0].cells[column], rows?.[row].cells[0]].forEach((one) =>
        one?.classList.add("picked"),
      );
    }
    paint(/** @type {Element} */ (element.querySelector(".reading")), reading());
    return cell;
  };

  const pointAt = (/** @type {Event} */ { target }) => {
    if (!(target instanceof HTMLTableCellElement) || target.tagName !== "TD") return false;
    const row = /** @type {HTMLTableRowElement} */ (target.parentElement);
    cursor = [corner[0] + row.rowIndex - 1, corner[1] + target.cellIndex - 1];
    showCursor();
    return true;
  };

  const openGames = () => {
    if (cursor[0] !== cursor[1])
      location.hash = address("team", ...cursor.map((at) => teams[at][0]));
  };

  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = ARROWS[event.key];
    if (event.key === "Enter" && event.target === event.currentTarget) openGames();
    if (!step) return;
    event.preventDefault();
    cursor = cursor.map((at, axis) => Math.min(teams.length - 1, Math.max(0, at + step[1 - axis])));
    const needed = cursor.map((at) => at - (at % BLOCK));
    if (needed.some((first, axis) => first !== corner[axis])) {
      corner = needed;
      draw();
    }
    showCursor()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };

  const blockChooser = (/** @type {string} */ label, /** @type {number} */ axis) => {
    const firsts = [...teams.keys()].filter((at) => at % BLOCK === 0);
    const choice = (/** @type {number} */ value) =>
      html(
        "option",
        { value, selected: value === corner[axis] },
        `${value + 1}–${Math.min(value + BLOCK, teams.length)}`,
      );
    const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
      corner[axis] = Number(target.value);
      draw();
    };
    return html("label", {}, `${label} `, html("select", { onchange }, firsts.map(choice)));
  };

  const draw = () => {
    const columns = block(1);
    const heading = (/** @type {number} */ at) => {
      const name = teamName(teams[at][0]);
      return html(
        "th",
        { scope: "col", title: teams[at][0], class: whyOut(teams[at][0]) && "out" },
        html("div", {}, html("small", {}, at + 1), name),
      );
    };
    const table = html(
      "table",
      { class: columns.length <= ROOMY && "roomy", style: `--columns: ${columns.length}` },
      html(
        "thead",
        {},
        html("tr", {}, html("th.corner", {}, crosstableKey()), columns.map(heading)),
      ),
      html(
        "tbody",
        {},
        block(0).map((at) => crosstableRow(teams, at, columns)),
      ),
    );
    const onclick = (/** @type {Event} */ event) => pointAt(event) && openGames();
    const label = { role: "group", "aria-label": "Crosstable" };
    paint(
      element,
      sectionHead(
        "Crosstable",
        teams.length > BLOCK && html("span", {}, ["Rows", "Columns"].map(blockChooser)),
      ),
      html("p.reading", { "aria-live": "polite" }),
      html(
        "div.scroller",
        { tabindex: 0, ...label, onkeydown, onclick, onpointerover: pointAt },
        table,
      ),
    );
    showCursor();
  };

  const showResults = async () => {
    teams = await load("crosstable");
    draw();
  };
  return { element, title: "Crosstable", showResults };
}

function crosstableKey() {
  const entry = (/** @type {string} */ words, /** @type {number} */ at) =>
    html("span", {}, html("i", { class: `share-${4 - 2 * at}` }), words);
  return html("div.key", {}, ["Won all", "Level", "Lost all"].map(entry));
}

/** @param {Crosstable} teams @param {number} row @param {number[]} columns */
function crosstableRow(teams, row, columns) {
  const [name, meetings] = teams[row];
  const met = new Map(meetings.map(([column, points, games]) => [column, { points, games }]));
  const cell = (/** @type {number} */ column) => {
    const meeting = met.get(column);
    if (!meeting) return html("td", { class: column === row && "self" });
    const share = meeting.points / meeting.games;
    const shade = 2 + Math.sign(share - 0.5) * (share % 1 === 0 ? 2 : 1);
    return html("td", { class: `share-${shade}` }, halves(meeting.points));
  };
  const heading = html(
    "th",
    { scope: "row", class: whyOut(name) && "out" },
    html("div", {}, html("small", {}, row + 1), teamLink(name)),
  );
  return html("tr", {}, heading, columns.map(cell));
}
