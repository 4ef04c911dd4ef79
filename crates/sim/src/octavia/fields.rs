//! The fields that a request may set: their types and defaults.

use std::net::IpAddr;

use serde_json::{Value, json};

use crate::record::{list, text};
use crate::reply::{Outcome, Refusal};

pub struct Field {
    pub name: &'static str,
    shape: Shape,
    required: bool,
    pub changeable: bool,
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// Empty by default.
    Text,
    /// Text that is null by default.
    Optional,
    Texts,
    Address,
    OneOf(&'static [&'static str]),
    Flag(bool),
    /// The least, the most and the default.
    Number(i64, i64, Option<i64>),
}

pub const PORT: Shape = Shape::Number(1, 65535, None);

pub const fn fixed(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, required: false, changeable: false }
}

pub const fn changeable(name: &'static str, shape: Shape) -> Field {
    Field { changeable: true, ..fixed(name, shape) }
}

impl Field {
    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Null stands for the default.
    pub fn convert(&self, value: &Value) -> Outcome<Value> {
        match value {
            Value::Null if !self.required => Ok(self.shape.default()),
            _ if self.shape.fits(value) => Ok(value.clone()),
            _ => Err(Refusal::invalid_field(self.name, &format!("Value: {value}."))),
        }
    }
}

impl Shape {
    fn default(self) -> Value {
        match self {
            Self::Text => json!(""),
            Self::Texts => json!([]),
            Self::Flag(default) => json!(default),
            Self::Number(.., default) => json!(default),
            Self::Optional | Self::Address | Self::OneOf(_) => Value::Null,
        }
    }

    fn fits(self, value: &Value) -> bool {
        match self {
            Self::Text | Self::Optional => value.as_str().is_some_and(|it| it.chars().count() <= 255),
            Self::Texts => value.is_array() && list(value).iter().all(|item| Self::Text.fits(item)),
            Self::Address => text(value).parse::<IpAddr>().is_ok(),
            Self::OneOf(choices) => choices.contains(&text(value)),
            Self::Flag(_) => value.is_boolean(),
            Self::Number(least, most, _) => value.as_i64().is_some_and(|it| (least..=most).contains(&it)),
        }
    }
}
