//! Reads the arguments of commands: texts, numbers, points, selectors and permissions.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use super::{Reader, Scope};
use crate::action::LONGEST_WAIT;
use crate::action::maestro::selector::{Relation, Trait};
use crate::action::maestro::yaml::{Fields, Value, Yaml};
use crate::action::maestro::{Condition, Position, Selector, keys, variables};
use crate::apk::Extra;
use crate::configuration::{Configuration, Permissions};
use crate::screen::Direction;
use crate::text::one_line;

const RELATIONS: [(&str, Relation); 5] = [
    ("below", Relation::Below),
    ("above", Relation::Above),
    ("leftOf", Relation::LeftOf),
    ("rightOf", Relation::RightOf),
    ("containsChild", Relation::ContainsChild),
];

/// Maestro allows these on any selector. They tune its own waits, or only a tap uses them.
const UNUSED_KEYS: [&str; 10] = [
    "label",
    "optional",
    "waitToSettleTimeoutMs",
    "waitUntilVisible",
    "retryTapIfNoChange",
    "repeat",
    "delay",
    "point",
    "start",
    "end",
];

impl Reader {
    pub(super) fn text(&mut self, yaml: &Yaml, scope: &Scope) -> Result<String, String> {
        let text = variables::evaluate(yaml.scalar()?, &scope.values).map_err(|why| yaml.fault(why))?;
        self.flow.secrets.extend(scope.values.declared_in(&text));
        Ok(text)
    }

    /// `wanted` says what it must be.
    pub(super) fn parsed<T>(
        &mut self,
        yaml: Option<Yaml>,
        scope: &Scope,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let Some(yaml) = yaml else { return Ok(None) };
        let text = self.text(&yaml, scope)?;
        let faulty = || yaml.fault(format!("`{}` is not supported here; write {wanted}", one_line(&text, 60)));
        parse(text.trim()).ok_or_else(faulty).map(Some)
    }

    pub(super) fn required<T>(
        &mut self,
        fields: &mut Fields,
        key: &str,
        scope: &Scope,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T, String> {
        self.parsed(fields.take(key), scope, wanted, parse)?.ok_or_else(|| fields.fault(format!("`{key}` is missing")))
    }

    pub(super) fn flag(&mut self, yaml: Option<Yaml>, scope: &Scope) -> Result<Option<bool>, String> {
        self.parsed(yaml, scope, "true or false", |text| text.to_lowercase().parse().ok())
    }

    pub(super) fn number<T: FromStr>(&mut self, yaml: Option<Yaml>, scope: &Scope) -> Result<Option<T>, String> {
        self.parsed(yaml, scope, "a number", |text| text.replace('_', "").trim_end_matches(".0").parse().ok())
    }

    pub(super) fn timeout(&mut self, fields: &mut Fields, scope: &Scope) -> Result<Option<Duration>, String> {
        // A negative one stands for the default.
        let millis = self.number::<i64>(fields.take("timeout"), scope)?;
        let timeout = millis.and_then(|millis| u64::try_from(millis).ok()).map(Duration::from_millis);
        if timeout > Some(LONGEST_WAIT) { Err(fields.fault("a timeout can be up to 8 days")) } else { Ok(timeout) }
    }

    pub(super) fn direction(&mut self, yaml: Option<Yaml>, scope: &Scope) -> Result<Option<Direction>, String> {
        let all = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
        let named = |text: &str| all.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(text));
        self.parsed(yaml, scope, "UP, DOWN, LEFT or RIGHT", named)
    }

    pub(super) fn position(&mut self, yaml: Option<Yaml>, scope: &Scope) -> Result<Option<Position>, String> {
        self.parsed(yaml, scope, "a point such as 50%,80% or 100,200", |text| {
            let coordinate = |text: &str| text.replace('%', "").trim().parse::<i32>().ok();
            let (x, y) = text.split_once(',').and_then(|(x, y)| coordinate(x).zip(coordinate(y)))?;
            if text.contains('%') {
                [x, y].iter().all(|at| (0..=100).contains(at)).then_some(Position::Percent(x, y))
            } else {
                Some(Position::Pixels(x, y))
            }
        })
    }

    pub(super) fn read_visibility(&mut self, fields: &mut Fields, scope: &Scope) -> Result<Condition, String> {
        Ok(Condition {
            is_never_met: false,
            visible: self.optional_selector(fields.take("visible"), scope)?,
            not_visible: self.optional_selector(fields.take("notVisible"), scope)?,
        })
    }

    pub(super) fn optional_selector(
        &mut self,
        yaml: Option<Yaml>,
        scope: &Scope,
    ) -> Result<Option<Box<Selector>>, String> {
        yaml.map(|yaml| self.whole_selector(yaml.into_fields("text"), scope).map(Box::new)).transpose()
    }

    pub(super) fn whole_selector(&mut self, mut fields: Fields, scope: &Scope) -> Result<Selector, String> {
        let selector = self.selector(&mut fields, scope)?;
        fields.finish().map(|()| selector)
    }

    /// Takes a selector's keys from among the fields.
    pub(super) fn selector(&mut self, fields: &mut Fields, scope: &Scope) -> Result<Selector, String> {
        _ = UNUSED_KEYS.map(|key| fields.take(key));
        let mut relations = Vec::new();
        for (key, relation) in RELATIONS {
            relations.extend(self.optional_selector(fields.take(key), scope)?.map(|other| (relation, *other)));
        }
        for other in fields.take("containsDescendants").unwrap_or_default().into_list()? {
            relations.push((Relation::ContainsDescendant, self.whole_selector(other.into_fields("text"), scope)?));
        }
        let trait_named = |name: &str| match name.to_lowercase().replace('_', "-").as_str() {
            "text" => Some(Trait::Text),
            "square" => Some(Trait::Square),
            "long-text" => Some(Trait::LongText),
            _ => None,
        };
        let traits = |names: &str| names.split_whitespace().map(trait_named).collect::<Option<Vec<_>>>();
        let mut length = |key| self.number::<i32>(fields.take(key), scope).map(|number| number.map(i64::from));
        let (width, height, tolerance, index) =
            (length("width")?, length("height")?, length("tolerance")?, length("index")?);
        Ok(Selector {
            text: fields.take("text").map(|text| self.text(&text, scope)).transpose()?,
            id: fields.take("id").map(|id| self.text(&id, scope)).transpose()?,
            width,
            height,
            tolerance: tolerance.unwrap_or_default(),
            traits: self.parsed(fields.take("traits"), scope, "text, square or long-text", traits)?.unwrap_or_default(),
            enabled: self.flag(fields.take("enabled"), scope)?,
            selected: self.flag(fields.take("selected"), scope)?,
            checked: self.flag(fields.take("checked"), scope)?,
            focused: self.flag(fields.take("focused"), scope)?,
            relations,
            child_of: self.optional_selector(fields.take("childOf"), scope)?,
            index,
        })
    }

    pub(super) fn permissions(&mut self, yaml: Yaml, scope: &Scope) -> Result<Configuration, String> {
        let mode_named = |name: &str| match name {
            "allow" | "always" | "inuse" => Some(Permissions::Grant),
            "deny" | "never" => Some(Permissions::Deny),
            "unset" => Some(Permissions::Ask),
            _ => None,
        };
        let mut configuration = Configuration::default();
        for (name, mode) in yaml.into_entries()? {
            let mode = self.parsed(Some(mode), scope, "allow, deny or unset", mode_named)?.unwrap_or_default();
            if name == "all" {
                configuration.permissions = Some(mode);
            } else {
                configuration.permission.extend(keys::permissions_named(&name).into_iter().map(|name| (name, mode)));
            }
        }
        Ok(configuration)
    }

    pub(super) fn extras(&mut self, yaml: Option<Yaml>, scope: &Scope) -> Result<BTreeMap<String, Extra>, String> {
        let mut extras = BTreeMap::new();
        for (name, value) in yaml.unwrap_or_default().into_entries()? {
            let name = self.text(&Yaml { line: value.line, value: Value::Text(name) }, scope)?;
            let typed = match &value.value {
                Value::Literal(literal) => serde_json::from_str(&literal.to_lowercase()).ok(),
                _ => None,
            };
            extras.insert(name, typed.map_or_else(|| self.text(&value, scope).map(Extra::Text), Ok)?);
        }
        Ok(extras)
    }
}
