//! Keys that take one of some words.

use schemars::{Schema, json_schema};

/// Advice for a word that is none of the `known` ones.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&word.to_lowercase(), &other.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.85 || known.len() > MOST_LISTED => {
            format!("did you mean `{nearest}`?")
        }
        _ => format!("the choices are {}", known.join(", ")),
    }
}

/// An enum that is written as one of some words, in any case.
macro_rules! choice {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
        #[serde(try_from = "String")]
        $visibility enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant),+
        }

        impl $name {
            /// The word that names it in a scene.
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::scene::values::one_of(&[$($word),+])
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;
            fn try_from(text: String) -> Result<Self, String> {
                let found = [$(Self::$variant),+].into_iter().find(|one| one.word().eq_ignore_ascii_case(text.trim()));
                found.ok_or_else(|| {
                    format!("`{text}` is not known; {}", $crate::scene::values::suggestion(&text, [$($word),+]))
                })
            }
        }
    };
}
pub(crate) use choice;

/// Offers the words as they are, and takes them in any case.
pub fn one_of(words: &[&str]) -> Schema {
    let either_case = |word: &&str| {
        word.chars()
            .map(|letter| format!("[{}{}]", letter.to_ascii_lowercase(), letter.to_ascii_uppercase()))
            .collect::<String>()
    };
    let pattern = format!("^({})$", words.iter().map(either_case).collect::<Vec<_>>().join("|"));
    json_schema!({ "anyOf": [{ "type": "string", "enum": words }, { "type": "string", "pattern": pattern }] })
}
