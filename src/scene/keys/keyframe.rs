//! `[[keyframe]]`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::scene::values::choice;
use crate::scene::values::date::WrittenDate;

choice!(pub Ease { Linear = "linear", Smooth = "smooth" });

#[derive(Deserialize, JsonSchema)]
pub struct Written {
    /// Counted from 1.
    pub frame: Option<u64>,
    /// A date or an event, in place of the frame.
    pub at: Option<WrittenDate>,
    /// On the way here; by default linear.
    pub ease: Option<Ease>,
    #[serde(flatten)]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    pub values: toml::Table,
}
