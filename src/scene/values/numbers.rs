//! Lists of numbers, and colours.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or [r, g, b]")]
pub enum Colour {
    Grey(f64),
    Rgb(Numbers<3>),
}

impl Colour {
    /// An albedo given as one number is a test card, and stays even.
    pub fn wants_texture(albedo: Option<Self>) -> bool {
        !matches!(albedo, Some(Self::Grey(_)))
    }
}

/// A list of exactly `N` numbers.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Numbers<const N: usize>(pub [f64; N]);

impl<const N: usize> JsonSchema for Numbers<N> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Numbers{N}").into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": N, "maxItems": N })
    }
}

impl<const N: usize> TryFrom<Vec<f64>> for Numbers<N> {
    type Error = String;
    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        let count = list.len();
        list.try_into().map(Self).map_err(|_| format!("expected {N} numbers, found {count}"))
    }
}
