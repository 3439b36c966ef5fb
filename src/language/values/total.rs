//! A sum of numbers, which is exact until the first float.

use rhai::{Dynamic, Engine};

use crate::language::Native;
use crate::language::integers::{self, mismatch, to_float};
use crate::language::scalar::{fill, plain_int};
use crate::numbers::{CompensatedSum, Operator};

pub struct Total {
    exact: Dynamic,
    floats: Option<CompensatedSum>,
}

impl Total {
    pub fn zero() -> Self {
        Self { exact: Dynamic::ZERO, floats: None }
    }

    #[inline]
    pub fn add(&mut self, engine: &Engine, term: &Dynamic) -> Native<()> {
        if self.floats.is_none()
            && let (Some(sum), Some(term)) = (plain_int(&self.exact), plain_int(term))
            && let Some(sum) = sum.checked_add(term)
        {
            fill(&mut self.exact, Dynamic::from_int(sum));
            return Ok(());
        }
        self.add_other(engine, term)
    }

    fn add_other(&mut self, engine: &Engine, term: &Dynamic) -> Native<()> {
        let as_float =
            |term: &Dynamic| to_float(term).ok_or_else(|| mismatch(engine, "a number", term));
        if self.floats.is_none() && term.is_float() {
            self.floats.insert(CompensatedSum::default()).add(as_float(&self.exact)?);
        }
        match &mut self.floats {
            Some(floats) => floats.add(as_float(term)?),
            None => self.exact = integers::apply(engine, Operator::Add, &self.exact, term)?,
        }
        Ok(())
    }

    pub fn into_value(self) -> Dynamic {
        self.floats.map_or(self.exact, |floats| floats.total().into())
    }
}
