//! The JSON Schema of a scene, from the types that read one.

use schemars::generate::SchemaSettings;
use serde_json::Value;

/// For editors, which complete and check scenes by it. Ranges are left to `elements info`.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<super::Written>();
    schema.insert("title".into(), "An elements scene".into());
    schema.to_value()
}

/// The words that a key takes, wherever in its schema they are.
fn words(schema: &Value) -> Vec<String> {
    let own = schema["enum"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .map(|word| format!("`{word}`"));
    own.chain(parts(schema).flat_map(words)).collect()
}

/// A schema's alternatives and items.
fn parts(schema: &Value) -> impl Iterator<Item = &Value> {
    schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items"))
}

/// The part of a key's schema that is a table, if any is.
fn table_in(schema: &Value) -> Option<&Value> {
    schema.get("properties").map(|_| schema).or_else(|| parts(schema).find_map(table_in))
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn add_section(page: &mut String, prefix: &str, table: &Value) {
    let keys = || table["properties"].as_object().into_iter().flatten();
    *page += "\n| key | meaning |\n|---|---|\n";
    for (key, schema) in keys().filter(|(_, schema)| table_in(schema).is_none()) {
        let is_required =
            table["required"].as_array().is_some_and(|names| names.iter().any(|name| name == key));
        let choices = words(schema).join(", ");
        let choices = if choices.is_empty() { choices } else { format!(" Words: {choices}.") };
        *page += &format!(
            "| `{key}` | {}{}{choices} |\n",
            if is_required { "Required. " } else { "" },
            description(schema)
        );
    }
    for (key, schema) in keys() {
        if let Some(inner) = table_in(schema) {
            let heading = if schema.get("items").is_some() {
                format!("[[{prefix}{key}]]")
            } else {
                format!("[{prefix}{key}]")
            };
            *page += &format!("\n## `{heading}`\n\n{}\n", description(schema));
            add_section(page, &format!("{prefix}{key}."), inner);
        }
    }
}

/// The schema as a page of Markdown, which is `docs/keys.md`.
pub fn key_reference() -> String {
    let mut page = "# Keys\n\nEvery key of a scene, as `elements schema --markdown` prints them. [Scenes](scenes.md) has the rules and the presets.\n".to_owned();
    add_section(&mut page, "", &schema());
    page
}
