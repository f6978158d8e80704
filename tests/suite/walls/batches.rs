//! Scans, rays and wall contacts over many tracks at once give what each race gives alone.

use trackspace::{
    BatchContacts, BatchRaycaster, Beams, Boxes, Contacts, HeightBand, Raycaster, Scan, Scanner, TrackerBatch,
};

use super::scans::run;
use super::{CAR, Field};
use crate::shapes::*;

#[test]
fn a_batch_gives_each_races_own_results() {
    let tracks = [eight(2.0), helix(1.0), straight(80.0)];
    let mut fields: Vec<Field> =
        (0..9).map(|race| Field::strewn(&tracks[race % 3], 12, 1.1, race as u64)).collect();
    let mut batch = TrackerBatch::new();
    fields.iter().for_each(|field| _ = batch.open(field.tracker.clone()));
    batch.close(4).unwrap();
    let positions: Vec<Point> = fields.iter().flat_map(|field| field.positions.clone()).collect();
    let headings: Vec<Point> = fields.iter().flat_map(|field| field.headings.clone()).collect();
    let rotations: Vec<[f32; 4]> = fields.iter().flat_map(|field| field.rotations.clone()).collect();
    batch.update(&positions, TICK).unwrap();

    let (cars, boxes) = (batch.cars(), Boxes::new(&positions, &rotations, &[CAR]).unwrap());
    let (mut scanner, scan) = (
        Scanner::new(Beams::fan(50, 4.7).unwrap(), 60.0).unwrap(),
        Scan::in_batch(cars, &positions, &headings),
    );
    let (ranges, hits) = run(&mut scanner, scan.boxes(boxes));
    assert!(
        scanner
            .scan(scan.obstacles(boxes), &mut Vec::new())
            .unwrap_err()
            .to_string()
            .contains("row in its race")
    );
    let (origins, mut met) = (positions.iter().flat_map(|&point| [point; 2]).collect::<Vec<_>>(), Vec::new());
    let directions: Vec<Point> = headings.iter().flat_map(|&heading| [heading, [0.0, 0.0, -1.0]]).collect();
    let caster = BatchRaycaster::new().with_walls(HeightBand::default());
    caster.cast(cars, &origins, &directions, 50.0, &mut met).unwrap();
    assert!(caster.cast(cars, &origins[1..], &directions[1..], 50.0, &mut met).is_err());
    let mut touching = BatchContacts::new().with_edges(cars, &boxes).unwrap().to_vec().into_iter();

    assert!(ranges[4 * 600..][..600].iter().all(|range| range.is_nan()) && !met[4 * 24 + 1].is_hit());
    for (race, field) in fields.iter_mut().enumerate().filter(|&(race, _)| race != 4) {
        field.tracker.update(&field.positions, TICK).unwrap();
        let (own_ranges, own_hits) = run(&mut scanner, field.scan().boxes(field.boxes()));
        assert_eq!(ranges[race * 600..][..600], own_ranges);
        assert!(
            own_hits
                .iter()
                .zip(&hits[race * 600..])
                .all(|(&own, &hit)| hit == if own < 0 { own } else { own + 12 * race as i32 })
        );
        let (caster, mut own) =
            (Raycaster::new(field.tracker.track()).with_walls(HeightBand::default()), Vec::new());
        caster.cast(&origins[race * 24..][..24], &directions[race * 24..][..24], 50.0, &mut own).unwrap();
        assert_eq!(format!("{own:?}"), format!("{:?}", &met[race * 24..][..24]));
        for own in Contacts::new().with_edges(&field.tracker, &field.boxes()).unwrap() {
            let contact = touching.next().unwrap();
            assert_eq!(
                (contact.row, contact.point, contact.depth),
                (own.row + 12 * race, own.point, own.depth)
            );
        }
    }
    assert_eq!(touching.next(), None);
}
