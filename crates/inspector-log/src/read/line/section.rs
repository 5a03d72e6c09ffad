//! One JSON object of a line, checked against its schema.

use super::Checked;
use super::json::{Json, Member, excerpt};
use super::schema::{MAX_FIELDS, Rule, Schema};

/// An object whose required fields are present and have their types.
///
/// Fields are asked for by key, without the schema's prefix: `_sn` is `coll_sn` or `p2p_sn`.
#[derive(Debug)]
pub(super) struct Section<'a> {
    pub(super) schema: &'static Schema,
    members: [Member<'a>; MAX_FIELDS],
}

impl<'a> Section<'a> {
    pub(super) fn read(schema: &'static Schema, json: Json<'a>) -> Checked<Self> {
        let name = schema.name;
        if !json.is_object() {
            return Err(format!("{name} is not an object: got {}", json.type_name()));
        }
        let members = json.members(|key| schema.fields.iter().position(|field| field.0 == key));
        let section = Self { schema, members };
        for (key, rule, member) in section.fields() {
            match member.value {
                Some(value) => {
                    check_type(rule, value).map_err(|cause| format!("{name}.{key} {cause}"))?
                }
                None if matches!(rule, Rule::Any | Rule::OptionalInteger) => {}
                None => return Err(format!("Missing {name} field: '{key}'")),
            }
        }
        Ok(section)
    }

    pub(super) fn check_repeats(&self) -> Checked<()> {
        self.fields()
            .try_for_each(|(key, _, member)| member.check_once(self.schema.name, key))
    }

    pub(super) fn check_ranges(&self) -> Checked<()> {
        for (key, rule, member) in self.fields() {
            let Some(value) = member.value else {
                continue;
            };
            if rule == Rule::Float && !value.float().is_some_and(f64::is_finite) {
                return Err(format!(
                    "{}.{key} is too large for a float",
                    self.schema.name
                ));
            }
            let is_integer = matches!(rule, Rule::Integer | Rule::OptionalInteger);
            if is_integer && value.integer().is_none() {
                let hint = match key.ends_with("_msg_size_bytes") {
                    true => {
                        " (for uint8 data the plugin wrongly logs 2^64 minus the element count)"
                    }
                    false => "",
                };
                return Err(format!(
                    "{}.{key} {}{hint}",
                    self.schema.name,
                    out_of_range(value)
                ));
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, key: &str) -> Option<Json<'a>> {
        let is_wanted = |name: &str| name.strip_prefix(self.schema.prefix).unwrap_or(name) == key;
        self.fields().find(|field| is_wanted(field.0))?.2.value
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The field's full name for a message, such as `coll_perf.coll_sn`.
    pub(super) fn path(&self, key: &str) -> String {
        format!("{}.{}{key}", self.schema.name, self.schema.prefix)
    }

    /// `None` if the field is absent or is no string.
    pub(super) fn text(&self, key: &str) -> Option<String> {
        Some(self.get(key)?.text()?.into_owned())
    }

    /// 0 if the field is absent.
    pub(super) fn integer(&self, key: &str) -> u64 {
        self.get(key).and_then(Json::integer).unwrap_or(0)
    }

    /// A field that is known not to be negative. `-0.0` becomes 0.
    pub(super) fn float(&self, key: &str) -> f64 {
        self.get(key).and_then(Json::float).map_or(0.0, f64::abs)
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, Rule, Member<'a>)> {
        let fields = self.schema.fields.iter().zip(&self.members);
        fields.map(|(&(key, rule), &member)| (key, rule, member))
    }
}

/// The message lacks its subject, which is the field's name.
pub(super) fn check_type(rule: Rule, value: Json) -> Checked<()> {
    let found = value.type_name();
    let expected = match rule {
        Rule::Any => found,
        Rule::Text => "str",
        Rule::Integer | Rule::OptionalInteger => "int",
        Rule::Float if found == "int" => found,
        Rule::Float => "float",
    };
    if found != expected {
        return Err(format!("has wrong type: expected {expected}, got {found}"));
    }
    Ok(())
}

/// The message lacks its subject, which is the field's name.
pub(super) fn out_of_range(integer: Json) -> String {
    format!("is outside 0..2^63-1: {}", excerpt(integer.source()))
}
