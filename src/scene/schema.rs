//! The JSON Schema of a scene, from the types that read one.

use schemars::generate::SchemaSettings;
use schemars::{Schema, json_schema};

/// For editors, which complete and check scenes by it. Ranges are left to `elements info`.
pub fn schema() -> serde_json::Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<super::Written>();
    schema.insert("title".into(), "An elements scene".into());
    schema.to_value()
}

/// Offers the words as they are, and takes them in any case.
pub(super) fn one_of(words: &[&str]) -> Schema {
    let either_case = |word: &&str| {
        word.chars()
            .map(|letter| format!("[{}{}]", letter.to_ascii_lowercase(), letter.to_ascii_uppercase()))
            .collect::<String>()
    };
    let pattern = format!("^({})$", words.iter().map(either_case).collect::<Vec<_>>().join("|"));
    json_schema!({ "anyOf": [{ "type": "string", "enum": words }, { "type": "string", "pattern": pattern }] })
}
