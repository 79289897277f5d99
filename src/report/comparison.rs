//! What `compare` found, for a student to read.

use crate::runner::compare::{Answer, BotTally, Comparison, SMALL_DIFFERENCE};
use crate::support::{count, printable};

/// Each bot's share of the points so far, in which a draw is half a win.
pub fn scores(Comparison { games, bots: [new, old], .. }: &Comparison) -> String {
    let share = |bot: &BotTally| 100.0 * bot.points / *games as f64;
    format!(
        "In {} each against built-in players, {} won {:.0}% and {} won {:.0}%.",
        count(*games, "game"),
        new.name,
        share(new),
        old.name,
        share(old)
    )
}

/// The scores and any forfeits, and then the answer in one sentence.
pub fn text(comparison: &Comparison) -> String {
    let mut lines = Vec::from_iter((comparison.games > 0).then(|| scores(comparison)));
    for BotTally { name, forfeits, first_forfeit, .. } in &comparison.bots {
        let Some(cause) = first_forfeit else { continue };
        lines.push(format!("{name} forfeited {}. The first: {cause}", count(*forfeits, "game")));
    }
    lines.push(answer(comparison));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

fn answer(comparison: &Comparison) -> String {
    let [new, old] = comparison.bots.each_ref().map(|bot| &bot.name);
    match comparison.answer {
        Answer::Better => {
            let at = usize::from(comparison.better.as_ref() == Some(old));
            let (better, worse) = (&comparison.bots[at], &comparison.bots[1 - at]);
            let caveat = match worse.forfeits {
                0 => String::new(),
                lost => format!(", which forfeited {lost} of its {} games", comparison.games),
            };
            format!("{} is better than {}{caveat}.", better.name, worse.name)
        }
        Answer::Close => format!(
            "{new} and {old} are about equal: neither wins as many as {:.0} more games in 100.",
            SMALL_DIFFERENCE * 100.0
        ),
        Answer::SameMoves => format!(
            "{new} and {old} made exactly the same moves in every game, so your change had no effect here."
        ),
        Answer::OneSided
            if comparison.bots.iter().all(|bot| 2 * bot.forfeits > comparison.games) =>
        {
            format!("The games cannot tell, since {new} and {old} both forfeit most of them.")
        }
        Answer::OneSided if comparison.points() > comparison.games as f64 => format!(
            "The games cannot tell, since {new} and {old} both beat even the strongest opponent."
        ),
        Answer::OneSided => format!(
            "The games cannot tell, since {new} and {old} both lose even to the weakest opponent."
        ),
        Answer::Unfinished => format!(
            "The games so far cannot tell which of {new} and {old} is better; a longer --time-budget may."
        ),
    }
}
