// Types for the documents about a whole tournament. This file is not sent to browsers.

/** @import {Diagram} from "./types.js" */

/**
 * @typedef {object} RunProgress
 * @property {boolean} complete
 * @property {number} games_played
 * @property {number} games_scheduled
 * @property {number | null} remaining_ms
 * @property {string} edition
 * @property {boolean} is_unreadable
 */

/**
 * @typedef {object} Row
 * @property {number} rank
 * @property {{rank: number, best: number, worst: number}} [estimate]
 * @property {string} name
 * @property {number} points
 * @property {number} played
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} forfeits
 * @property {number} score_diff
 * @property {number | null} rating
 * @property {number | null} rating_low
 * @property {number | null} rating_high
 * @property {string | null} problem
 * @property {FailedStep} [failed_step]
 * @property {string | null} withdrawn
 * @property {number} byes
 * @property {number} reruns
 * @property {{version: number, since_round: number}} [ladder]
 */

/** @typedef {{name: string, points: number, played: number, score_diff: number}} GroupRow */

/** @typedef {{kind: "ruling" | "rerun", game: GameLine, reason: string}} StaffDecision */

/** @typedef {"fetch" | "build" | "start"} FailedStep */

/** @typedef {{name: string, version: number | null, problem: string, failed_step: FailedStep}} Rejection */

/** @typedef {{number: number, rejected: Rejection[]}} Round */

/** @typedef {{name: string, rank: number, estimate?: {rank: number}, points: number, rating: number | null, version: number}} Placing */

/** @typedef {{rounds: {round: number, began_at_ms: number, standings: Placing[]}[]}} History */

/**
 * @typedef {object} Tie
 * @property {(string | null)[]} entrants
 * @property {number[]} points
 * @property {string | null} winner
 * @property {boolean[]} withdrawn
 */

/**
 * @typedef {object} GameLine
 * @property {string} id
 * @property {string[]} names
 * @property {number[]} points
 * @property {number[]} scores
 * @property {string | null} fault
 * @property {boolean} ruled
 */

/**
 * @typedef {object} Overview
 * @property {RunProgress} progress
 * @property {{kind: string, advance?: number}} schedule
 * @property {string[]} entrants
 * @property {Row[]} standings
 * @property {number} games_per_pair
 * @property {GroupRow[][]} groups
 * @property {Round | null} round
 * @property {{round: number, ranks: Record<string, number>} | null} baseline
 * @property {StaffDecision[]} decisions
 * @property {Tie[][]} bracket
 * @property {string[]} notes
 * @property {[GameLine, Diagram][]} latest
 */

/** @typedef {[name: string, meetings: [row: number, points: number, games: number][]][]} Crosstable */

export {};
