//! A summary made of paragraphs and tables, for a terminal or as Markdown.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use trackspace_formats::internal::write_whole;

use crate::failure::{Failure, Outcome};
use crate::input::is_standard;
use crate::output::{print_json, print_table, printable};

pub enum Block {
    Text(String),
    /// Headings as for [`print_table`], and rows.
    Table(Vec<&'static str>, Vec<Vec<String>>),
}

/// Where a result and its summary go.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Destinations {
    /// Print one JSON object instead of the tables
    #[arg(long)]
    pub json: bool,
    /// Also write a Markdown summary, as for a pull request; - prints it instead of the tables
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

impl Destinations {
    /// Finds a mistake before the long wait rather than after it.
    pub fn check(&self) -> Outcome {
        match self.markdown.as_deref() {
            Some(path) if is_standard(path) && self.json => {
                Err(Failure::Usage("--json and --markdown - cannot share standard output".into()))
            }
            path => path.map_or(Ok(()), check_folder),
        }
    }

    /// A closed pipe on standard output does not keep the file from being written.
    pub fn write(&self, result: &impl serde::Serialize, title: &str, blocks: &[Block]) -> Outcome {
        let printed = match self.markdown.as_deref() {
            Some(path) if is_standard(path) => return Ok(write_markdown(&mut io::stdout(), title, blocks)?),
            _ if self.json => print_json(result),
            _ => write_text(&mut io::stdout().lock(), blocks),
        };
        if let Some(path) = &self.markdown {
            write_whole(path, |out| write_markdown(out, title, blocks))?;
        }
        Ok(printed?)
    }
}

pub fn check_folder(path: &Path) -> Outcome {
    let cannot = |cause: &str| Err(Failure::Input(format!("{}: cannot write it: {cause}", path.display())));
    match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        _ if path.is_dir() => cannot("it is a folder"),
        Some(folder) if !folder.is_dir() => cannot("its folder does not exist"),
        _ => Ok(()),
    }
}

fn write_text(out: &mut impl Write, blocks: &[Block]) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        write!(out, "{}", if index == 0 { "" } else { "\n" })?;
        match block {
            Block::Text(text) => writeln!(out, "{}", printable(text))?,
            Block::Table(headings, rows) => {
                print_table(
                    out,
                    headings,
                    rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()),
                )?;
            }
        }
    }
    Ok(())
}

fn write_markdown(out: &mut dyn Write, title: &str, blocks: &[Block]) -> io::Result<()> {
    writeln!(out, "### {}", escape(title))?;
    for block in blocks {
        match block {
            Block::Text(text) => writeln!(out, "\n{}", escape(text))?,
            Block::Table(headings, rows) => {
                let names: Vec<&str> =
                    headings.iter().map(|heading| heading.trim_start_matches('>')).collect();
                let rule = |heading: &&str| if heading.starts_with('>') { "--:|" } else { "---|" };
                writeln!(
                    out,
                    "\n| {} |\n|{}",
                    names.join(" | "),
                    headings.iter().map(rule).collect::<String>()
                )?;
                for row in rows {
                    writeln!(
                        out,
                        "| {} |",
                        row.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | ")
                    )?;
                }
            }
        }
    }
    Ok(())
}

/// Text from a file makes no markup, link, mention or new cell. No paragraph begins with such text.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        match letter {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '!' => {
                escaped.extend(['\\', letter])
            }
            // GitHub finds mentions after it has removed the backslashes, but not across a word joiner.
            '@' | '#' => escaped.extend([letter, '\u{2060}']),
            _ => escaped.push(letter),
        }
    }
    escaped.replace("://", ":\u{2060}//").replace("www.", "www\u{2060}.")
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// To about three figures.
pub fn figures(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => grouped(value.round() as u64),
    }
}

pub fn kilometres(metres: f64) -> String {
    let km = metres.round() / 1e3;
    if km.fract() == 0.0 { grouped(km as u64) } else { km.to_string() }
}
