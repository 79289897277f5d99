//! Reviews the games that one team lost in a results folder.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use bots::game::Seat;

use super::mistakes::{Review, require_reviewable};
use crate::model::{Launch, Reason};
use crate::process::Cores;
use crate::store::{Ledger, Summary};
use crate::support::threads::in_parallel;
use crate::support::{count, list, printable, quote, refuse, shell_word};

pub struct LossesRequest<'a> {
    pub ledger: &'a Ledger,
    pub team: Option<&'a str>,
    /// One game to review, won or lost, in place of the team's losses.
    pub game_id: Option<&'a str>,
    /// How many of the games that were lost on the board to review.
    pub most_games: usize,
    pub json: bool,
}

impl LossesRequest<'_> {
    /// Writes each review as soon as it is known. With `json`, the other lines go to `notify`.
    pub fn write(&self, out: &mut impl Write, notify: fn(&str)) -> Result<()> {
        require_reviewable(&**self.ledger.game())?;
        let named = self.team.map(|name| self.ledger.tournament().find(name)).transpose()?;
        if let Some(id) = self.game_id {
            let game = self.ledger.find_on_record(id)?;
            if let Some(name) = self.team.filter(|_| seat_of(game, named).is_none()) {
                refuse!("{} did not play in {}; leave out --team", quote(name), game.id);
            }
            return self.write_reviews(out, &[game], named);
        }
        let team = named.map_or_else(|| self.only_student(), Ok)?;
        let (games, heading) = self.choose(team);
        if self.json {
            heading.iter().for_each(|line| notify(line));
        } else {
            writeln!(out, "{}\n", heading.join("\n"))?;
        }
        self.write_reviews(out, &games, Some(team))
    }

    fn only_student(&self) -> Result<usize> {
        let entrants = &self.ledger.tournament().entrants;
        let is_own = |&at: &usize| !matches!(entrants[at].contestant.launch, Launch::Builtin(_));
        let own: Vec<_> = (0..entrants.len()).filter(is_own).collect();
        if let [only] = own[..] {
            return Ok(only);
        }
        let names = list(entrants.iter().map(|entrant| quote(entrant.name())));
        refuse!("say whose lost games to review with --team NAME; the teams are {names}")
    }

    /// The games to show, and the lines that account for every loss. One forfeit stands for all
    /// of its kind, and one game for its repeats. The closest losses come first, since in those a
    /// few moves make the difference.
    fn choose(&self, team: usize) -> (Vec<&Summary>, Vec<String>) {
        let played = self.ledger.counted_of(Some(team));
        let seat = |game: &Summary| seat_of(game, Some(team)).unwrap_or(Seat::First);
        let is_lost =
            |game: &&Summary| self.ledger.results()[&game.fixture].half_points[seat(game)] == 0;
        let lost: Vec<_> = played.iter().copied().filter(is_lost).collect();
        let name = self.ledger.tournament().entrants[team].name();
        let mut lines = vec![printable(&format!(
            "{name} lost {} of {}.",
            lost.len(),
            count(played.len(), "game")
        ))];

        let (mut forfeits, mut others): (Vec<_>, Vec<_>) = lost
            .into_iter()
            .partition(|game| game.reason.is_some_and(|why| why != Reason::Resigned));
        let (forfeited, on_the_board) = (forfeits.len(), others.len());
        let (mut reasons, mut courses) = (HashSet::new(), HashSet::new());
        forfeits.retain(|game| reasons.insert(game.reason));
        others.retain(|game| courses.insert((seat(game), game.score.moves_hash)));
        others.sort_by_key(|game| game.board[0].abs_diff(game.board[1]));
        if forfeited > forfeits.len() {
            lines.push(format!("{forfeited} were forfeits, and one of each kind is shown."));
        }
        if on_the_board > others.len() {
            let repeats = count(on_the_board - others.len(), "game");
            lines
                .push(format!("{repeats} repeated another move for move, and each is shown once."));
        }
        if others.len() > self.most_games {
            lines.push(format!(
                "This reviews the closest {}. For all of them: testgame analyze {} --team {} --games {}",
                self.most_games,
                shell_word(&self.ledger.folder().shown),
                shell_word(name),
                others.len()
            ));
            others.truncate(self.most_games);
        }
        forfeits.extend(others);
        (forfeits, lines)
    }

    fn write_reviews(
        &self,
        out: &mut impl Write,
        games: &[&Summary],
        team: Option<usize>,
    ) -> Result<()> {
        let cores = Cores::capacity();
        for batch in games.chunks(cores) {
            let load = |game: &&Summary| Ok((self.ledger.load(game)?.record, seat_of(game, team)));
            let records = batch.iter().map(load).collect::<Result<_>>()?;
            let written = in_parallel(records, cores, |_, (record, seat)| {
                let review = Review::of(&record, seat, || ())?;
                Ok(if self.json {
                    serde_json::to_string(&review)?
                } else {
                    review.text_with_result(&record) + "\n"
                })
            })?;
            written.iter().try_for_each(|text| writeln!(out, "{text}"))?;
        }
        Ok(())
    }
}

fn seat_of(game: &Summary, team: Option<usize>) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| Some(game.fixture.seats()[seat]) == team)
}
