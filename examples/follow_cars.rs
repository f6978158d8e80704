//! Follows two cars round a generated track, and looks at the road ahead of them.

use trackspace::{Generator, Placer, TrackKind, Tracker};

const TICK: f64 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let track = Generator::new(TrackKind::Coaster).seed(7).build()?;
    let (mut tracker, placer) = (Tracker::new(&track, 2), Placer::new(&track));
    let mut ahead = Vec::new();
    println!("time  car  progress  offset  height  status  curvature in 50 m");
    for tick in 0..=7200 {
        // These stand for the positions and headings that a physics engine gives.
        let time = f64::from(tick) * TICK;
        let sections = [track.section(45.0 * time), track.section(48.0 * time - 10.0)];
        let positions = [sections[0].at_offset(-2.0, 0.4), sections[1].at_offset(time / 15.0, 0.4)];

        let fixes = tracker.update(&positions, TICK)?;
        placer.look_ahead(fixes, &sections.map(|section| section.forward), None, &[50.0], &mut ahead)?;
        for (car, (fix, ahead)) in fixes.iter().zip(&ahead).enumerate().filter(|_| tick % 900 == 0) {
            let (progress, offset, height, status) = (fix.progress, fix.offset, fix.height, fix.status);
            println!(
                "{time:4.0} {car:4} {progress:9.2} {offset:7.2} {height:7.2}  {status:<6} {:9.4}",
                ahead.curvature
            );
        }
    }
    Ok(())
}
