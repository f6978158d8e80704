//! The rules that `timing` and `race` both take.

use clap::Args;
use trackspace::race::{Checkpoint, Cuts, RaceOrder, RaceRules, SpeedLimit};

use crate::options::{finite, positive};

fn checkpoint(text: &str) -> Result<Checkpoint, String> {
    match text.split(':').map(finite).collect::<Result<Vec<f64>, String>>()?[..] {
        [s] => Ok(Checkpoint::new(s)),
        [s, left, right] => Ok(Checkpoint::new(s).between(left, right)),
        _ => Err("expected S or S:LEFT:RIGHT".into()),
    }
}

fn speed_limit(text: &str) -> Result<SpeedLimit, String> {
    let mut parts = text.split(',');
    let limit = SpeedLimit::new(positive(parts.next().unwrap_or_default())?);
    parts.try_fold(limit, |limit, part| match part.split_once('=') {
        Some(("s", range)) => {
            let (from, to) = range.split_once(':').ok_or("expected s=FROM:TO")?;
            Ok(limit.between(finite(from)?, finite(to)?))
        }
        Some(("route", route)) => Ok(limit.route(route.parse().map_err(|_| "expected a route's number")?)),
        Some(("penalty", seconds)) => Ok(limit.penalty(finite(seconds)?)),
        _ => Err("expected s=FROM:TO, route=N or penalty=SECONDS after the speed".into()),
    })
}

#[derive(Args)]
pub struct RuleOptions {
    /// A gate to pass on every lap, at an s and optionally between two values of v (repeatable)
    #[arg(long, value_name = "S[:LEFT:RIGHT]", value_parser = checkpoint)]
    pub checkpoint: Vec<Checkpoint>,
    /// What a lap gets for a cut, a missed checkpoint, a teleport or a reset forward: count, void or penalty
    #[arg(long, value_name = "RULE", default_value = "count")]
    cuts: Cuts,
    /// Once the winner has finished, each car finishes at its next crossing of the line
    #[arg(long)]
    flag: bool,
    /// A timed race: the leader finishes at its first crossing after this time; implies --flag
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    pub duration: Option<f64>,
    /// What ranks the cars: race, or best-lap for each one's best clean lap
    #[arg(long, value_name = "BY", default_value = "race")]
    order: RaceOrder,
    /// A speed limit, on a range of s or a route, with seconds added for breaking it (repeatable)
    #[arg(long, value_name = "M/S[,s=FROM:TO][,route=N][,penalty=SECONDS]", value_parser = speed_limit)]
    speed_limit: Vec<SpeedLimit>,
}

impl RuleOptions {
    pub fn apply(&self, rules: &mut RaceRules) {
        (rules.cuts, rules.flag, rules.duration, rules.order) =
            (self.cuts, self.flag, self.duration, self.order);
        rules.checkpoints.clone_from(&self.checkpoint);
        rules.speed_limits.clone_from(&self.speed_limit);
    }
}
