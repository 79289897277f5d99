// The front page: the standings, with a search, beside the games in play.

import { cardGrid, liveCard, resultCard } from "./cards.js";
import { html, notice, paint, searchBox, sectionHead } from "./dom.js";
import { estimatesNote, standingsTitle } from "./estimates.js";
import { movers, waitingList, waitingTeams, withRound } from "./ladder.js";
import { isFound } from "./names.js";
import { footnotes } from "./notes.js";
import { option, setOption } from "./place.js";
import { known } from "./source.js";
import { standingsTable } from "./standings.js";
import { count } from "./words.js";

/** @import {View} from "./types.js" */

/** @returns {View} */
export function homeView() {
  const [table, moved] = [html("section.panel"), html("section.panel")];
  const [playing, latest] = [html("section.playing"), html("section")];
  const search = (/** @type {string} */ typed) => {
    setOption("find", typed);
    showTable();
  };
  const showTable = () => {
    const { standings } = known.overview;
    const found = standings.filter(({ name }) => isFound(name, option("find")));
    const waiting = waitingTeams().filter((name) => isFound(name, option("find")));
    const teams =
      count(standings.length, "team") + (known.about.has_aliases ? ", under aliases" : "");
    paint(
      table,
      sectionHead(withRound(standingsTitle()), teams),
      estimatesNote(),
      searchBox("Find a team", option("find"), search),
      found.length > 0 && standingsTable(found),
      waiting.length > 0 && waitingList(waiting),
      found.length + waiting.length === 0 && notice("No team has that in its name."),
      footnotes(),
    );
  };
  const showResults = () => {
    const { latest: games } = known.overview;
    showTable();
    paint(moved, movers());
    moved.hidden = !moved.hasChildNodes();
    const cards = games.length
      ? cardGrid(games.map(resultCard))
      : notice("No game has finished yet.");
    paint(latest, sectionHead("Latest games"), cards);
  };
  const showBoards = () => {
    const { running, in_play: inPlay, boards } = known.live;
    playing.hidden = !running;
    const shown = boards.length < inPlay ? `${boards.length} of ` : "";
    paint(
      playing,
      sectionHead(withRound("In play"), shown + count(inPlay, "game")),
      cardGrid(boards.map(liveCard)),
    );
  };
  const element = html("div.home", {}, table, html("div.stack", {}, playing, moved, latest));
  return { element, showResults, showBoards };
}
