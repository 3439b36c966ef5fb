//! `format`, with the directives of Ruby's and C's `printf`.

use std::iter::Peekable;
use std::str::Chars;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, Zero};
use rhai::{Dynamic, Engine};

use crate::language::host::thrown;
use crate::language::integers::{fraction, integer, mismatch, to_float};
use crate::language::values::inspect::{self, Layout};
use crate::language::{Host, Native};
use crate::numbers::{Operator, Rational, to_decimal};

/// The limit for a width or a precision. Rust's own formatting takes no precision much above it.
const MAX_WIDTH: usize = 65_000;

/// How `%s` and `%p` spell a value.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub text: fn(&Engine, &Dynamic) -> Native<String>,
    pub literal: fn(&Engine, &Dynamic) -> Native<String>,
}

impl Dialect {
    pub const RHAI: Self = Self {
        text: |engine, value| inspect::as_text(engine, value).map_err(thrown),
        literal: |engine, value| inspect::inspect(engine, value, Layout::Plain).map_err(thrown),
    };
}

pub fn format(
    engine: &Engine,
    template: &str,
    values: &[Dynamic],
    dialect: Dialect,
) -> Native<String> {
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
        text.push_str(&directive.apply(engine, value, dialect)?);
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

/// One `%` directive of a template, such as `%-8.2f`.
struct Directive {
    flags: String,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

/// A number before it is padded.
struct Numeral {
    /// The sign, and the mark of the base, such as `0x`.
    prefix: String,
    digits: String,
    /// What the flag `0` pads with, if it applies.
    filler: Option<char>,
}

impl Directive {
    fn read(characters: &mut Peekable<Chars<'_>>) -> Native<Self> {
        let flags =
            std::iter::from_fn(|| characters.next_if(|flag| "-+0 ,#".contains(*flag))).collect();
        let width = read_number(characters)?;
        let precision = match characters.next_if_eq(&'.') {
            Some(_) => Some(read_number(characters)?),
            None => None,
        };
        let conversion = characters.next().ok_or_else(|| {
            thrown("the template ends inside a % directive; write %% for a percent sign")
        })?;
        Ok(Self { flags, width, precision, conversion })
    }

    fn apply(&self, engine: &Engine, value: &Dynamic, dialect: Dialect) -> Native<String> {
        let cut = |text: String| {
            self.padded(text.chars().take(self.precision.unwrap_or(usize::MAX)).collect())
        };
        let Numeral { prefix, mut digits, filler } = match self.conversion {
            's' => return (dialect.text)(engine, value).map(cut),
            'p' => return (dialect.literal)(engine, value).map(cut),
            'c' => return character(engine, value).map(|it| self.padded(it.into())),
            'd' | 'i' | 'u' => self.integer(engine, value, 10)?,
            'x' | 'X' => self.integer(engine, value, 16)?,
            'o' => self.integer(engine, value, 8)?,
            'b' | 'B' => self.integer(engine, value, 2)?,
            'f' | 'e' | 'E' | 'g' | 'G' => self.real(engine, value)?,
            other => {
                return Err(thrown(format!(
                    "%{other} is not a directive: use d, f, e, g, s, p, c, x, X, o, b or %%"
                )));
            }
        };
        if self.has(',') {
            digits = group_thousands(&digits);
        }
        if let Some(filler) = filler
            && self.has('0')
            && !self.has('-')
        {
            digits = fill_left(&digits, self.width.saturating_sub(prefix.len()), filler);
        }
        let text = prefix + digits.as_str();
        let is_upper =
            self.conversion.is_uppercase() && !digits.ends_with("Inf") && !digits.ends_with("NaN");
        Ok(self.padded(if is_upper { text.to_uppercase() } else { text }))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let plus = ["+", " "].into_iter().find(|flag| self.flags.contains(flag));
        if is_negative { "-" } else { plus.unwrap_or_default() }
    }

    fn integer(&self, engine: &Engine, value: &Dynamic, radix: u32) -> Native<Numeral> {
        let number = whole_part(value).ok_or_else(|| mismatch(engine, "a finite number", value))?;
        let least = self.precision.unwrap_or(0);
        let base = match radix {
            _ if !self.has('#') || number.is_zero() => "",
            16 => "0x",
            2 => "0b",
            _ => "",
        };
        let filler = |filler| if self.precision.is_none() { Some(filler) } else { None };
        if number.is_negative() && radix != 10 && self.sign(false).is_empty() {
            // The number is written in two's complement, where the dots stand for endless repeats
            // of the highest digit.
            let highest = char::from_digit(radix - 1, radix).unwrap_or('1');
            let complement = (BigInt::from(1) << (number.bits() + 1).next_multiple_of(12)) + number;
            let digits =
                format!("{highest}{}", complement.to_str_radix(radix).trim_start_matches(highest));
            let base = if radix == 8 && self.has('#') { "0" } else { base };
            let digits = fill_left(&digits, least.saturating_sub(2), highest);
            return Ok(Numeral { prefix: format!("{base}.."), digits, filler: filler(highest) });
        }
        let mut digits = match radix {
            _ if number.is_zero() && self.precision == Some(0) => String::new(),
            10 => to_decimal(&number.abs(), &Host::of(engine).interrupt).map_err(thrown)?,
            _ => number.magnitude().to_str_radix(radix),
        };
        digits = fill_left(&digits, least, '0');
        if radix == 8 && self.has('#') && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        Ok(Numeral {
            prefix: format!("{}{base}", self.sign(number.is_negative())),
            digits,
            filler: filler('0'),
        })
    }

    fn real(&self, engine: &Engine, value: &Dynamic) -> Native<Numeral> {
        let float = to_float(value).ok_or_else(|| mismatch(engine, "a number", value))?;
        let prefix = self.sign(float.is_sign_negative() && !float.is_nan()).to_owned();
        let places = self.precision.unwrap_or(6);
        let mut digits = match (self.conversion, fraction(value)) {
            ('f', Some(exact)) => exact_decimal(engine, &exact, places)?,
            ('e' | 'E', Some(_)) if float.is_infinite() => {
                // Beyond the range of floats, the leading digits stand in for the number.
                let whole = whole_part(value).unwrap_or_default().abs();
                let digits = to_decimal(&whole, &Host::of(engine).interrupt).map_err(thrown)?;
                scientific(digits[..20].parse().map_err(thrown)?, places, digits.len() as i64 - 20)
            }
            _ if !float.is_finite() => {
                let digits = if float.is_nan() { "NaN" } else { "Inf" }.to_owned();
                return Ok(Numeral { prefix, digits, filler: None });
            }
            ('f', _) => format!("{:.places$}", float.abs()),
            ('e' | 'E', _) => scientific(float.abs(), places, 0),
            _ => self.general_form(float.abs(), places.max(1)),
        };
        if self.has('#') && !digits.contains('.') && (self.conversion != 'f' || value.is_float()) {
            digits.insert(digits.find('e').unwrap_or(digits.len()), '.');
        }
        Ok(Numeral { prefix, digits, filler: Some('0') })
    }

    /// Formats a number for `%g`, with this many significant digits.
    fn general_form(&self, number: f64, significant: usize) -> String {
        let text = scientific(number, significant - 1, 0);
        let exponent: i64 = text.rsplit('e').next().and_then(|it| it.parse().ok()).unwrap_or(0);
        let text = if (-4..significant as i64).contains(&exponent) {
            format!("{number:.*}", (significant as i64 - 1 - exponent) as usize)
        } else {
            text
        };
        let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        if self.has('#') || !mantissa.contains('.') {
            return text;
        }
        format!("{}{exponent}", mantissa.trim_end_matches('0').trim_end_matches('.'))
    }

    fn padded(&self, text: String) -> String {
        let padding = " ".repeat(self.width.saturating_sub(text.chars().count()));
        if self.has('-') { [text, padding] } else { [padding, text] }.concat()
    }
}

fn read_number(characters: &mut Peekable<Chars<'_>>) -> Native<usize> {
    let digits: String = std::iter::once('0')
        .chain(std::iter::from_fn(|| characters.next_if(char::is_ascii_digit)))
        .collect();
    let number = digits.parse().ok().filter(|&number| number <= MAX_WIDTH);
    number.ok_or_else(|| thrown(format!("the limit for a width or precision is {MAX_WIDTH}")))
}

fn character(engine: &Engine, value: &Dynamic) -> Native<char> {
    let numbered = || char::from_u32(value.as_int().ok()?.try_into().ok()?);
    let first = || value.as_immutable_string_ref().ok()?.chars().next();
    value
        .as_char()
        .ok()
        .or_else(numbered)
        .or_else(first)
        .ok_or_else(|| mismatch(engine, "a character", value))
}

/// Returns the number rounded toward zero, or `None` if the value is no finite number.
fn whole_part(value: &Dynamic) -> Option<BigInt> {
    let of_fraction = || value.read_lock::<Rational>().map(|it| it.numerator() / it.denominator());
    integer(value)
        .map(|it| (*it).clone())
        .or_else(of_fraction)
        .or_else(|| BigInt::from_f64(value.as_float().ok()?))
}

/// Writes the number without its sign, rounded to `places` digits after the point.
fn exact_decimal(engine: &Engine, number: &Rational, places: usize) -> Native<String> {
    let interrupt = &Host::of(engine).interrupt;
    let scale = Rational::from(BigInt::from(10).pow(places as u32));
    let scaled = number.apply(Operator::Multiply, &scale, interrupt).map_err(thrown)?;
    let rounded = scaled.unwrap_or(scale).round(interrupt).map_err(thrown)?;
    let mut digits =
        fill_left(&to_decimal(&rounded.abs(), interrupt).map_err(thrown)?, places + 1, '0');
    if places > 0 {
        digits.insert(digits.len() - places, '.');
    }
    Ok(digits)
}

fn fill_left(digits: &str, width: usize, filler: char) -> String {
    std::iter::repeat_n(filler, width.saturating_sub(digits.len())).chain(digits.chars()).collect()
}

/// Writes the number as C's `%e` does, with `more_exponent` added to its exponent.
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

/// Puts commas between the thousands of the digits before the point.
fn group_thousands(digits: &str) -> String {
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
