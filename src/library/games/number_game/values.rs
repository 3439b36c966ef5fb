//! `Number` and `Similarity`.

use std::fmt;

use num_traits::ToPrimitive;
use rhai::plugin::*;

use super::{AnyInt, DIGITS, NumberOrInt, game_of};
use crate::games::rules::{self, Clue, Code, Game, Pairs};
use crate::language::Native;
use crate::language::host::thrown;
use crate::language::integers::{Big, expect_integer, integer, mismatch};

/// An integer that a script uses as a secret or a guess. It need not be a valid one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Number(i64);

impl Number {
    pub fn of(code: Code) -> Self {
        Self(code.symbols().iter().fold(0, |number, &digit| number * 10 + i64::from(digit)))
    }

    pub fn expect(engine: &Engine, value: &NumberOrInt) -> Native<Self> {
        if let Some(number) = value.read_lock::<Self>() {
            return Ok(*number);
        }
        let integer = integer(value).ok_or_else(|| mismatch(engine, "Number or int", value))?;
        let too_long = || thrown(format!("a valid number has at most {DIGITS} digits"));
        integer.to_i64().map(Self).ok_or_else(too_long)
    }

    pub fn code_in(self, game: &Game) -> Native<Code> {
        game.parse_guess(&self.to_string()).map_err(|fault| {
            thrown(format!("{self} is not a valid number of {} digits: {fault}", game.length()))
        })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Similarity(Pairs);

impl Similarity {
    pub fn of(clue: Clue) -> Self {
        let Clue::Pairs(pairs) = clue else { unreachable!("the Number Game counts pairs") };
        Self(pairs)
    }

    pub fn clue(self) -> Clue {
        Clue::Pairs(self.0)
    }
}

impl fmt::Display for Similarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} + {} -", self.0.in_place, self.0.out_of_place)
    }
}

#[export_module]
pub mod values {
    pub type Number = super::Number;
    pub type Similarity = super::Similarity;

    /// A secret or a guess of the Number Game. Wherever one is taken, so is an integer.
    ///
    /// ```console
    /// >> Number(4097)
    /// => 4097
    /// ```
    #[rhai_fn(name = "Number", return_raw)]
    pub fn new_number(context: NativeCallContext, n: NumberOrInt) -> Native<Number> {
        Number::expect(context.engine(), &n)
    }

    /// Whether `number` has this many digits, all different, and no leading zero.
    ///
    /// ```console
    /// >> [Number(4097).is_valid(4), Number(7909).is_valid(4), Number(409).is_valid(4)]
    /// => [true, false, false]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn is_valid(
        context: NativeCallContext,
        number: NumberOrInt,
        digits: AnyInt,
    ) -> Native<bool> {
        if number.is::<Big>() {
            return Ok(false);
        }
        let number = Number::expect(context.engine(), &number)?;
        let game = expect_integer(context.engine(), &digits)?.to_usize().and_then(game_of);
        Ok(game.is_some_and(|game| number.code_in(&game).is_ok()))
    }

    /// How many digits two numbers of one length share, in place and out of place.
    ///
    /// ```console
    /// >> Number(4097).similarity_with(6790)
    /// => 1 + 2 -
    /// ```
    #[rhai_fn(return_raw)]
    pub fn similarity_with(
        context: NativeCallContext,
        number: NumberOrInt,
        other: NumberOrInt,
    ) -> Native<Similarity> {
        let [number, other] = [number, other].map(|n| Number::expect(context.engine(), &n));
        let (number, other) = (number?.to_string(), other?.to_string());
        if number.starts_with('-') || other.starts_with('-') {
            return Err(thrown("a negative number has no similarity"));
        }
        if number.len() != other.len() {
            return Err(thrown(format!("{number} and {other} differ in length")));
        }
        Ok(super::Similarity(rules::pairs(number.as_bytes(), other.as_bytes())))
    }

    /// The integer that a `Number` stands for.
    ///
    /// ```console
    /// >> Number(4097).as_int() + 1
    /// => 4098
    /// ```
    #[rhai_fn(return_raw)]
    pub fn as_int(context: NativeCallContext, number: NumberOrInt) -> Native<i64> {
        Ok(Number::expect(context.engine(), &number)?.0)
    }

    /// A keeper's clue: `plus` digits in place, and `minus` shared digits out of place.
    ///
    /// ```console
    /// >> Similarity(1, 2) == Number(4097).similarity_with(6790)
    /// => true
    /// ```
    #[rhai_fn(name = "Similarity", return_raw)]
    pub fn new_similarity(
        context: NativeCallContext,
        plus: AnyInt,
        minus: AnyInt,
    ) -> Native<Similarity> {
        let count = |digits: AnyInt| {
            let digits = expect_integer(context.engine(), &digits)?.to_u16();
            (digits.filter(|&digits| usize::from(digits) <= DIGITS))
                .ok_or_else(|| thrown(format!("a similarity counts from 0 to {DIGITS} digits")))
        };
        Ok(super::Similarity(Pairs { in_place: count(plus)?, out_of_place: count(minus)? }))
    }

    /// The digits in place.
    ///
    /// ```console
    /// >> Similarity(1, 2).plus
    /// => 1
    /// ```
    #[rhai_fn(get = "plus")]
    pub fn plus(similarity: Similarity) -> i64 {
        similarity.0.in_place.into()
    }

    /// The shared digits that are out of place.
    ///
    /// ```console
    /// >> Similarity(1, 2).minus
    /// => 2
    /// ```
    #[rhai_fn(get = "minus")]
    pub fn minus(similarity: Similarity) -> i64 {
        similarity.0.out_of_place.into()
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show_number(number: Number) -> String {
        number.to_string()
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show_similarity(similarity: Similarity) -> String {
        similarity.to_string()
    }

    #[rhai_fn(name = "==")]
    pub fn same_similarity(left: Similarity, right: Similarity) -> bool {
        left == right
    }

    #[rhai_fn(name = "!=")]
    pub fn other_similarity(left: Similarity, right: Similarity) -> bool {
        left != right
    }
}

/// Registers the comparisons of a `Number` with a `Number` or an integer, and of a `Similarity`
/// with a string. Rhai makes a comparison that is not registered silently false.
pub fn add_comparisons(module: &mut Module) {
    type Test = fn(&i64, &i64) -> bool;
    let comparisons: [(&str, Test); 6] = [
        ("==", i64::eq),
        ("!=", i64::ne),
        ("<", i64::lt),
        ("<=", i64::le),
        (">", i64::gt),
        (">=", i64::ge),
    ];
    for (name, holds) in comparisons {
        module.set_native_fn(name, move |a: Number, b: Number| Ok(holds(&a.0, &b.0)));
        module.set_native_fn(name, move |a: Number, b: i64| Ok(holds(&a.0, &b)));
        module.set_native_fn(name, move |a: i64, b: Number| Ok(holds(&a, &b.0)));
    }
    // `game.score` gives a clue as a string, where the arena gives an entrant a similarity.
    for (name, when_equal) in [("==", true), ("!=", false)] {
        let holds = move |similarity: Similarity, text: &str| {
            (similarity.clue().to_string() == text) == when_equal
        };
        module.set_native_fn(name, move |a: Similarity, b: ImmutableString| Ok(holds(a, &b)));
        module.set_native_fn(name, move |a: ImmutableString, b: Similarity| Ok(holds(b, &a)));
    }
}
