//! Choices that are given by name.

/// A name that matches none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown name {given:?}; choose one of {choices}")]
pub struct UnknownName {
    given: String,
    choices: String,
}

/// The choice that has the given name.
pub fn choose_name<T: Copy>(
    given: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, UnknownName> {
    choices.iter().copied().find(|&choice| name(choice) == given).ok_or_else(|| UnknownName {
        given: given.to_owned(),
        choices: choices.iter().map(|&choice| name(choice)).collect::<Vec<_>>().join(", "),
    })
}
