//! Runs the binary in a folder of its own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

/// An open road of 1,000 m along x, 10 m wide.
pub const STRAIGHT: &str = "x,y,width\n0,0,10\n1000,0,10\n";

pub struct Shell(tempfile::TempDir);

pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| shell.write(name, text));
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Words are split at spaces, and `<name` is standard input.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trackspace"));
        for word in line.split_whitespace() {
            match word.strip_prefix('<') {
                Some(name) => command.stdin(std::fs::File::open(self.path(name)).unwrap()),
                None => command.arg(word),
            };
        }
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Output {
        let output = self.run(line);
        assert_eq!(output.status, 0, "{line}: {}", output.err);
        output
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, message: &str) -> Output {
        let output = self.run(line);
        assert!(
            output.status == status && output.err.contains(message),
            "{line}: {} {}",
            output.status,
            output.err
        );
        output
    }
}

impl Output {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// The values of a column of CSV that has no quotes.
    pub fn column(&self, name: &str) -> Vec<&str> {
        let mut rows = self.out.lines().map(|line| line.split(','));
        let header: HashMap<&str, usize> = rows.next().unwrap().zip(0..).collect();
        rows.map(|mut row| row.nth(header[name]).unwrap()).collect()
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.column(name).iter().map(|text| text.parse().unwrap()).collect()
    }
}

#[track_caller]
pub fn all_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
