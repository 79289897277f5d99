// Types for the documents about one game, and for a page's view. This file is not sent to browsers.

/**
 * @typedef {object} About
 * @property {string} title
 * @property {string[]} seats
 * @property {Scenery} scenery
 * @property {string[] | null} colours
 * @property {number | null} clock_ms
 * @property {number} increment_ms
 * @property {(number | null)[]} move_limits_ms
 * @property {string[]} limits
 * @property {string | null} pass
 * @property {boolean} has_aliases
 * @property {string} edition
 * @property {boolean} has_graphs
 * @property {string | null} only_game
 */

/**
 * @typedef {object} Scenery
 * @property {number} side
 * @property {string} backdrop
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {("dark" | "light")[]} shades
 * @property {string | null} score_unit
 */

/**
 * @typedef {object} Diagram
 * @property {string} cells
 * @property {string[]} [rows]
 * @property {Layout} [layout]
 * @property {number | null} turn
 * @property {number[]} scores
 * @property {number[]} [last]
 * @property {number[]} [line]
 * @property {string} [caption]
 */

/**
 * @typedef {object} Layout
 * @property {"squares" | "hexagons" | "points"} shape
 * @property {string[]} [columns]
 * @property {string[]} [rows]
 * @property {string[]} [colours]
 * @property {"slanted" | "alternate" | "centred"} [indent]
 * @property {number[]} [edges]
 * @property {number[][][]} [lines]
 */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @typedef {{text: string, x: number, y: number, size: number}} Label */

/**
 * @typedef {object} Grid
 * @property {number} width The number of columns.
 * @property {number} height The number of rows.
 * @property {string[]} marks A character for each cell.
 * @property {number[][]} starts The centre of each row's first cell.
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {Label[]} labels
 * @property {Box} box The bounds of the whole picture.
 * @property {Layout | undefined} layout
 */

/**
 * @typedef {object} Hand
 * @property {number[]} seats
 * @property {number} question
 * @property {Choice[]} choices
 * @property {string} view
 * @property {boolean} is_view_old
 */

/** @typedef {{move: string, ms: number, is_with_next?: boolean}} Move */

/** @typedef {[notation: string, clicksOrButton: number[] | string]} Choice */

/**
 * @typedef {object} Board
 * @property {string} id
 * @property {string[]} names
 * @property {number} ply
 * @property {Move | null} last
 * @property {number[]} used_ms
 * @property {number[]} moves_made
 * @property {number | null} asked
 * @property {boolean} is_on_clock
 * @property {number} asked_at_ms
 * @property {Diagram} shot
 * @property {boolean} is_withheld
 * @property {boolean} asks_person
 * @property {number} question
 * @property {string} [hint]
 * @property {number} stamp
 * @property {boolean} is_starting
 */

/** @typedef {{running: boolean, in_play: number, boards: Board[]}} Boards */

/**
 * @typedef {object} Conclusion
 * @property {number | null} winner
 * @property {string} headline
 * @property {string[]} details
 * @property {number[]} used_ms
 * @property {(number | null)[]} cpu_ms
 * @property {(number | null)[]} starved_ms
 * @property {(string | null)[]} last_words
 * @property {string[]} logs
 */

/**
 * @typedef {object} GameReplay
 * @property {string} id
 * @property {string[]} names
 * @property {Move[]} moves
 * @property {number} stamp
 * @property {number} opening_plies
 * @property {Diagram[]} shots
 * @property {Conclusion | null} ending
 * @property {boolean} [is_withheld]
 * @property {boolean} [is_void]
 */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {string} [title]
 * @property {() => void | Promise<void>} showResults Called at first, and when results change.
 * @property {() => void} [showBoards] Called at first, after a move, and as the clocks run.
 * @property {(event: KeyboardEvent) => void} [onKey]
 * @property {() => void} [close]
 */

/**
 * @typedef {object} Mistake
 * @property {number} number
 * @property {string} played
 * @property {string} better
 * @property {string} choice
 * @property {string} effect
 */

/** @typedef {{summary: string, mistakes: Mistake[]}} Review */

export {};
