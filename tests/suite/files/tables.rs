//! Tables as people save them.

use trackspace::formats::TrackReader;
use trackspace::{Axes, Gate};

use super::{assert_refused, read};
use crate::shapes::*;

const CLEAN: &str = "x,y,width_left,width_right\n0.0,0.5,4.5,3.25\n10.5,0.0,4.0,3.5\n20.0,-1.25,4.0,3.0\n";

fn gates(bytes: impl AsRef<[u8]>) -> Vec<Gate> {
    read(bytes).unwrap().gates(0).collect()
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_dialect_gives_the_clean_result() {
    let reordered = each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(","));
    let dialects = [
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").replace('.', ","),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " ,\u{A0} "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n,,,\n# a comment, with \"a quote\n"),
        CLEAN.replace('-', "\u{2212}"),
        CLEAN.to_uppercase(),
        CLEAN.trim_end().to_owned(),
        format!("\u{FEFF}{CLEAN}"),
        format!("Survey of 2026, x and y in metres\n\n# x, y\nsep=,\n{CLEAN}"),
        format!("# x, y\n# {CLEAN}"),
        CLEAN.replace("x,y,width_left,width_right", "X (m),y [m],w_tr_left_m,Width Right"),
        each_line(|line| format!("\"{}\"", line.replace(',', "\", \"").replace('.', ","))),
        each_line(|line| format!("{line},")),
        each_line(|line| format!("\"a, \"\"b\"\"\",{line},note")).replace("3.5,note", "3.5,\"two\nlines\""),
        reordered,
    ];
    for dialect in dialects {
        assert_eq!(gates(&dialect), gates(CLEAN), "{dialect}");
    }
    for mark in ["", "\u{FEFF}"] {
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                gates(format!("{mark}{CLEAN}").encode_utf16().flat_map(bytes_of).collect::<Vec<u8>>()),
                gates(CLEAN)
            );
        }
    }
    assert_eq!(gates([b"# N\xFCrburgring\n", CLEAN.as_bytes()].concat()), gates(CLEAN));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    assert_refused(CLEAN.replace("10.5", "NaN"), Some(3), "finite number");
    assert_refused(format!("# title\r\n\r\n{}", CLEAN.replace("3.0", "-3.0")), Some(6), "negative");
    assert_refused(CLEAN.replace("10.5", "ten"), Some(3), "\"ten\"");
    assert_refused(CLEAN.replace('.', ","), Some(2), "decimal commas");
    assert_refused(CLEAN.replace(',', ";").replace("10.5", "1,234"), Some(3), "decimal");
    assert_refused(CLEAN.replace(",3.0\n", ""), Some(4), "cut short");
    assert_refused(CLEAN.replace("10.5", "\"10.5"), Some(3), "quote");
    assert_refused(CLEAN.replace("width_right", "x_m"), Some(1), "mean the same");
    assert_refused(CLEAN.replace("width_right", "other"), Some(1), "needs a column width_right");
    assert_refused(CLEAN.replacen('x', "x (furlong)", 1), Some(1), "unit");
    assert_refused(CLEAN.replace("x,y", "a,b"), Some(1), "expected a header");
    assert_refused("x,y,banking\n0,0,20\n9,0,20\n", Some(2), "banking_deg");
    assert_refused(CLEAN.replace("10.5", "#REF!"), Some(3), "#REF!");
    assert_refused("x,y\n", Some(1), "no rows");
    assert_refused("", None, "no table");
    assert_refused(vec![b'1'; 2 << 20], Some(1), "limit");
    assert!(TrackReader::new().read_bytes("line", b"x,y\n0,0\n9,0").unwrap_err().cause().contains("--width"));
}

#[test]
fn no_header_is_read_only_where_it_can_mean_one_thing() {
    assert_eq!(gates("0,0,1\n9,0,2\n"), gates("x,y,z\n0,0,1\n9,0,2\n"));
    assert_eq!(gates("My lap\n0,5;0\n9;0\n"), gates("x,y\n0.5,0\n9,0\n"));
    assert_eq!(gates("0 5 0 0 -5 0\n9 5 0 9 -5 0\n"), gates("x,y\n0,0\n9,0\n"));
    assert_refused(CLEAN.split_once('\n').unwrap().1, Some(1), "add a header");
    assert_refused("0,0,0,4,4,0\n90,0,0,4,4,0\n180,0,0,4,4,0\n", Some(1), "add a header");
}

#[test]
fn units_scale_and_banking() {
    assert_eq!(gates("x_km,y(ft),width_cm\n0,0,800\n0.5,0,800"), gates("x,y,width\n0,0,8\n500,0,8"));
    let scaled = TrackReader::new().scale(10.0).read_bytes("", b"x,y,width\n0,0,0.8\n50,0,0.8").unwrap();
    assert_eq!((scaled.length(), scaled.ranges().width), (500.0, [8.0; 2]));
    let left = |heading: &str, angle: f64| {
        gates(format!("x,y,width,{heading}\n0,0,10,{angle}\n9,0,10,{angle}"))[0].left
    };
    near_point(left("banking", 0.5), [0.0, 5.0 * 0.5_f64.cos(), 5.0 * 0.5_f64.sin()], 1e-12);
    near_point(left("banking_deg", 0.5_f64.to_degrees()), left("banking", 0.5), 1e-12);
    near_point(left("banking_rad", -0.5), [0.0, 5.0, -5.0 * 0.5_f64.tan()], 1e-12);
}

#[test]
fn edges_in_two_dimensions_with_a_line_that_is_not_the_centre() {
    let file = "left_border_x,left_border_y,right_border_x,right_border_y,pos_x,pos_y\n0,5,0,-5,0,3\n9,5,9,-5,9,-3\n";
    assert_eq!(gates(file), gates("x,y\n0,0\n9,0\n"));
    for header in ["x,z", "x,y"] {
        let track = TrackReader::new()
            .width(4.0)
            .axes(Axes::YUp)
            .read_bytes("", format!("{header}\n0,0\n0,50").as_bytes());
        assert_eq!(track.unwrap().place(10.0, 1.0, 1.0), [-2.0, 1.0, 10.0]);
    }
}

#[test]
fn a_commented_row_is_left_out_and_thousands_are_refused() {
    assert_eq!(read("id,x,y\n1,0,0\n2,100,0\n#3,150,20\n4,200,0\n5,300,0\n").unwrap().length(), 300.0);
    assert_refused("x,y\n0,0\n\"1,000\",0\n\"2,000\",0\n", Some(3), "ambiguous");
    assert_eq!(read("x,y\n0,0\n\"1,5\",0\n\"20,125\",0\n").unwrap().length(), 20.125);
}

#[test]
fn phi_is_the_banking_beside_a_negative_right_width() {
    let first = |right: f64| {
        let header = "s_m,x_m,y_m,z_m,theta_rad,mu_rad,phi_rad,w_tr_right_m,w_tr_left_m";
        gates(format!("{header}\n0,0,0,0,0,0,-0.3,{right},6\n50,50,0,0,0,0,-0.3,{right},6\n"))[0]
    };
    near_point(first(-6.0).left, [0.0, 6.0 * 0.3_f64.cos(), -1.773], 1e-3);
    near_point(first(-6.0).right, [0.0, -6.0 * 0.3_f64.cos(), 1.773], 1e-3);
    near_point(first(6.0).left, [0.0, 6.0, 0.0], 1e-12);
}

#[test]
fn speed_tables_have_units() {
    fn load<const N: usize>(text: &str) -> Result<Vec<[f64; N]>, trackspace::formats::FormatError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        trackspace::formats::load_speed_table(file)
    }
    assert_eq!(load("speed (km/h),accel\n0,8\n36,4").unwrap(), [[0.0, 8.0], [10.0, 4.0]]);
    assert_eq!(load("speed,along (g),across (g)\n5,1,2").unwrap(), [[5.0, 9.80665, 2.0 * 9.80665]]);
    assert_eq!(load("# v_mps,ax_max_machines_mps2\n5,3").unwrap(), [[5.0, 3.0]]);
    assert_eq!(load("speed_mph,pull (g)\n1,1").unwrap(), [[0.44704, 9.80665]]);
    assert!(load::<2>("speed (knots),accel\n1,1").unwrap_err().cause().contains("unit"));
}
