use std::io::Write;

use clap::Args;
use trackspace::formats::Sample;
use trackspace::{Fix, Track};
use trackspace_formats::internal::spreadsheet_text;

use crate::failure::{Failure, Outcome};
use crate::feed::Feed;
use crate::input::name_of;
use crate::logs::{LogInput, OpenLog};
use crate::output::{Rows, just_under, tell};

const HEADER: &str = "time,car,s,u,v,offset,height,left,right,progress,route,status,relocated";
/// Enough for a micrometre of 1,000 km, and of a road 200 m wide.
const U_DECIMALS: u32 = 12;
const V_DECIMALS: u32 = 8;

/// Turn a log of world positions into track coordinates, one CSV row for each row
#[derive(Args)]
#[command(
    override_usage = "trackspace resolve [OPTIONS] <TRACK> <POSITIONS>\n       trackspace resolve [OPTIONS] --edges <A> <B> <POSITIONS>"
)]
pub struct Resolve {
    #[command(flatten)]
    input: LogInput,
    /// Print only the digest of the cars' last fixes, which is the same from Rust, Python and C
    #[arg(long)]
    digest: bool,
}

impl Resolve {
    pub fn run(self) -> Outcome {
        let OpenLog { path, log, tracker, flat } = self.input.open(true)?;
        let (name, track) = (name_of(path), tracker.track().clone());
        let mut feed = Feed::new(log, tracker, flat);
        let outcome =
            if self.digest { print_digest(&mut feed, &name) } else { print_rows(&mut feed, &track) };
        if let Some(line) = feed.first_backward_line {
            tell(
                "warning",
                format_args!(
                    "{name}, line {line}: the car's time runs backwards; such steps count as taking no time"
                ),
            );
        }
        outcome?;
        self.input.report(path, &feed.log, &feed.check.warnings()).map(drop)
    }
}

fn print_rows(feed: &mut Feed<'_>, track: &Track) -> Outcome {
    let mut printer = Printer::new(track);
    let outcome =
        feed.for_each(|log, sample, fix| Ok(printer.print(log.car_name(sample.car), sample, fix)?));
    printer.rows.flush()?;
    outcome
}

fn print_digest(feed: &mut Feed<'_>, name: &str) -> Outcome {
    if !feed.has_history {
        return Err(Failure::Input(format!("{name}: a digest needs cars, so a time or a car column")));
    }
    feed.for_each(|_, _, _| Ok(()))?;
    Ok(writeln!(std::io::stdout(), "{:016x}", feed.tracker.digest())?)
}

struct Printer {
    rows: Rows,
    /// Rounding must not lift `s` and `u` to the end of a circuit's lap.
    greatest_s: f64,
    greatest_u: f64,
}

impl Printer {
    fn new(track: &Track) -> Self {
        let limit = |end: f64, decimals: u32| {
            if track.is_closed() { just_under(end, decimals) } else { f64::INFINITY }
        };
        Self {
            rows: Rows::new(HEADER),
            greatest_s: limit(track.length(), 6),
            greatest_u: limit(1.0, U_DECIMALS),
        }
    }

    fn print(&mut self, car: &str, sample: &Sample, fix: &Fix) -> std::io::Result<()> {
        let rows = match sample.time {
            Some(time) => self.rows.number(time, 6),
            None => self.rows.text(""),
        };
        rows.text(&spreadsheet_text(car)).number(fix.s.min(self.greatest_s), 6);
        rows.number(fix.u.min(self.greatest_u), U_DECIMALS).number(fix.v, V_DECIMALS);
        for metres in [fix.offset, fix.height, fix.left, fix.right, fix.progress] {
            rows.number(metres, 6);
        }
        rows.whole(fix.route).text(fix.status.name()).whole(usize::from(fix.relocated)).end_row()
    }
}
