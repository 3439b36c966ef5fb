//! `format`, with the directives of Ruby's and C's `printf`.

use std::iter::Peekable;
use std::str::Chars;

use num_traits::Signed;
use rhai::{Dynamic, Engine};
use unicode_width::UnicodeWidthStr;

use crate::numbers::to_decimal;
use crate::script::host::thrown;
use crate::script::inspect::{self, Layout};
use crate::script::integers::{expect_integer, integer, mismatch, to_float};
use crate::script::{Host, Native};

/// The most that Rust's own formatting takes as a precision.
const MAX_WIDTH: usize = 65_000;

pub fn format(engine: &Engine, template: &str, values: &[Dynamic]) -> Native<String> {
    let mut text = String::new();
    let mut characters = template.chars().peekable();
    let mut used = 0;
    while let Some(character) = characters.next() {
        if character != '%' || characters.next_if_eq(&'%').is_some() {
            text.push(character);
            continue;
        }
        let directive = Directive::read(&mut characters)?;
        let value = values
            .get(used)
            .ok_or_else(|| thrown(format!("the template needs more than {used} value(s)")))?;
        text.push_str(&directive.apply(engine, value)?);
        used += 1;
    }
    if used < values.len() {
        let given = values.len();
        return Err(thrown(format!(
            "the template uses {used} of {given} value(s); a value's place is marked like %s or %5.2f"
        )));
    }
    Ok(text)
}

struct Directive {
    flags: String,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

impl Directive {
    fn read(characters: &mut Peekable<Chars<'_>>) -> Native<Self> {
        let flags =
            std::iter::from_fn(|| characters.next_if(|flag| "-+0 ,".contains(*flag))).collect();
        let width = number(characters)?;
        let precision = characters.next_if_eq(&'.').map(|_| number(characters)).transpose()?;
        let conversion = characters.next().ok_or_else(|| {
            thrown("the template ends inside a % directive; write %% for a percent sign")
        })?;
        Ok(Self { flags, width, precision, conversion })
    }

    fn apply(&self, engine: &Engine, value: &Dynamic) -> Native<String> {
        let text = match self.conversion {
            's' => inspect::as_text(engine, value).map_err(thrown)?,
            'p' => inspect::inspect(engine, value, Layout::Plain).map_err(thrown)?,
            _ => return self.number(engine, value),
        };
        Ok(self.padded(text.chars().take(self.precision.unwrap_or(usize::MAX)).collect()))
    }

    fn number(&self, engine: &Engine, value: &Dynamic) -> Native<String> {
        let decimal = || {
            to_decimal(&expect_integer(engine, value)?.abs(), &Host::of(engine).interrupt)
                .map_err(thrown)
        };
        let in_radix = |radix| {
            expect_integer(engine, value).map(|number| number.magnitude().to_str_radix(radix))
        };
        let float = to_float(value).ok_or_else(|| mismatch(engine, "a number", value))?;
        let places = self.precision.unwrap_or(6);
        let mut digits = match self.conversion {
            'd' | 'i' => zero_padded(&decimal()?, self.precision.unwrap_or(0)),
            'x' => in_radix(16)?,
            'X' => in_radix(16)?.to_uppercase(),
            'o' => in_radix(8)?,
            'b' => in_radix(2)?,
            'f' if integer(value).is_some() && places == 0 => decimal()?,
            'f' if integer(value).is_some() => format!("{}.{}", decimal()?, "0".repeat(places)),
            'f' => format!("{:.places$}", float.abs()),
            'e' if float.is_infinite() && integer(value).is_some() => {
                // Beyond the range of floats, the leading digits stand in for the number.
                let digits = decimal()?;
                scientific(digits[..20].parse().map_err(thrown)?, places, digits.len() as i64 - 20)
            }
            'e' => scientific(float.abs(), places, 0),
            other => {
                return Err(thrown(format!(
                    "%{other} is not a directive: use d, f, e, s, p, x, X, o, b or %%"
                )));
            }
        };
        if self.flags.contains(',') {
            digits = grouped(&digits);
        }
        let plus =
            ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or_default();
        let sign = if float < 0.0 { "-" } else { plus };
        if self.flags.contains('0') && !self.flags.contains('-') {
            digits = zero_padded(&digits, self.width.saturating_sub(sign.len()));
        }
        Ok(self.padded(format!("{sign}{digits}")))
    }

    fn padded(&self, text: String) -> String {
        let padding = " ".repeat(self.width.saturating_sub(text.width()));
        if self.flags.contains('-') { [text, padding] } else { [padding, text] }.concat()
    }
}

fn number(characters: &mut Peekable<Chars<'_>>) -> Native<usize> {
    let digits: String = std::iter::once('0')
        .chain(std::iter::from_fn(|| characters.next_if(char::is_ascii_digit)))
        .collect();
    let number = digits.parse().ok().filter(|&number| number <= MAX_WIDTH);
    number.ok_or_else(|| thrown(format!("the limit for a width or precision is {MAX_WIDTH}")))
}

fn zero_padded(digits: &str, width: usize) -> String {
    format!("{digits:0>width$}")
}

fn scientific(number: f64, places: usize, more_exponent: i64) -> String {
    let text = format!("{number:.places$e}");
    match text
        .split_once('e')
        .and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i64>().ok()?)))
    {
        Some((mantissa, exponent)) => format!("{mantissa}e{:+03}", exponent + more_exponent),
        None => text,
    }
}

/// With a comma between each three digits before the point.
fn grouped(digits: &str) -> String {
    let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
    let mut grouped = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if (1..whole).contains(&at) && (whole - at).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}
