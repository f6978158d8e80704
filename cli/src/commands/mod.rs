//! One module per command. The doc comment of each command's type is its help.

pub mod convert;
pub mod generate;
pub mod info;
pub mod line;
pub mod place;
pub mod plot;
pub mod race;
pub mod resolve;
pub mod score;
pub mod timing;
