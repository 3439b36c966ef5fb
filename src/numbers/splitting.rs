//! Attempts to find a divisor of an odd composite that is not a perfect power.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::modulus::{Modulus, with_modulus};
use super::{NumberError, primes};
use crate::support::interrupt::Interrupt;

/// How many steps the rho method takes before it computes the next greatest common divisor.
const RHO_BATCH: u64 = 128;
/// The giant step in the second stage of the elliptic curve method. It is 2 * 3 * 5 * 7, so that
/// primes leave only a few different remainders modulo it.
const GIANT_STEP: u64 = 210;
/// The ratio of the second stage's bound to the first stage's. With this ratio, the two stages take about equally long.
const SECOND_STAGE_RATIO: u64 = 50;

/// Makes one attempt to find a divisor other than 1 and the number. Later attempts work harder.
pub fn split(
    number: &BigUint,
    attempt: u64,
    interrupt: &Interrupt,
) -> Result<Option<BigUint>, NumberError> {
    // The rho method is quicker for divisors of up to eight digits. An elliptic curve tends to find all such divisors
    // at once, which may not split the number, so every eighth attempt uses the rho method.
    let divisor = if number.bits() <= 64 {
        with_modulus!(number, rho(number, attempt, 1 << 20, interrupt))?
    } else if attempt.is_multiple_of(8) {
        with_modulus!(number, rho(number, attempt, 1 << 11, interrupt))?
    } else {
        with_modulus!(number, elliptic_curve(number, attempt, interrupt))?
    };
    Ok(if divisor.is_one() || divisor == *number { None } else { Some(divisor) })
}

/// Looks for a divisor by Pollard's rho method, with Brent's search for a cycle of up to `longest`
/// steps. It returns 1 or the number itself if it fails.
fn rho<M: Modulus>(
    modulus: &M,
    number: &BigUint,
    attempt: u64,
    longest: u64,
    interrupt: &Interrupt,
) -> Result<BigUint, NumberError> {
    let increment = modulus.small(attempt + 1);
    let step = |point: &M::Residue| modulus.add(&modulus.square(point), &increment);
    let common = |residue: &M::Residue| modulus.multiple_of(residue).gcd(number);
    let mut point = modulus.small(2);
    let mut length = RHO_BATCH;
    while length <= longest {
        let anchor = point.clone();
        for _ in 0..length / RHO_BATCH {
            let (start, mut product) = (point.clone(), increment.clone());
            for _ in 0..RHO_BATCH {
                interrupt.check()?;
                point = step(&point);
                product = modulus.multiply(&product, &modulus.subtract(&point, &anchor));
            }
            let divisor = common(&product);
            if divisor == *number {
                // The batch found all the prime factors at once, so it is repeated one step at a time to separate them.
                let points = std::iter::successors(Some(step(&start)), |point| Some(step(point)));
                let mut divisors = points.map(|point| common(&modulus.subtract(&point, &anchor)));
                return Ok(divisors.find(|divisor| !divisor.is_one()).unwrap_or(divisor));
            }
            if !divisor.is_one() {
                return Ok(divisor);
            }
        }
        length *= 2;
    }
    Ok(BigUint::one())
}

/// Looks for a divisor by Lenstra's elliptic curve method, on one of Suyama's curves. It returns 1
/// or the number itself if it fails.
fn elliptic_curve<M: Modulus>(
    modulus: &M,
    number: &BigUint,
    attempt: u64,
    interrupt: &Interrupt,
) -> Result<BigUint, NumberError> {
    let sigma = BigUint::from(attempt + 6);
    let (u, v): (BigUint, BigUint) = (&sigma * &sigma - 5u8, sigma * 4u8);
    let denominator = u.pow(3) * &v * 16u8;
    let Some(inverse) = denominator.modinv(number) else { return Ok(denominator.gcd(number)) };
    let shape = (&v + number * &u - &u).pow(3) * (&u * 3u8 + &v) * inverse;
    let curve = Curve { modulus, shape: modulus.residue(&shape), interrupt };
    let mut point = Point { x: modulus.residue(&u.pow(3)), z: modulus.residue(&v.pow(3)) };

    // The first stage's bound grows with each attempt. The formula fits the best bounds for
    // divisors of 10 to 30 digits, given how many curves each size takes.
    let bound = 300 + 50 * attempt + attempt * attempt / 3;
    for prime in primes(bound, interrupt)?.into_iter().map(u64::from) {
        point = curve.times(&point, prime.pow(bound.ilog(prime)))?;
    }
    let divisor = modulus.multiple_of(&point.z).gcd(number);
    if !divisor.is_one() {
        return Ok(divisor);
    }
    Ok(modulus.multiple_of(&curve.second_stage(&point, bound)?).gcd(number))
}

/// A point on a curve. Its y coordinate is not stored, and its x coordinate is the fraction x / z.
#[derive(Clone)]
struct Point<Residue> {
    x: Residue,
    z: Residue,
}

/// The Montgomery curve y^2 = x^3 + a x^2 + x.
struct Curve<'a, M: Modulus> {
    modulus: &'a M,
    /// The value of (a + 2) / 4.
    shape: M::Residue,
    interrupt: &'a Interrupt,
}

impl<M: Modulus> Curve<'_, M> {
    fn double(&self, point: &Point<M::Residue>) -> Point<M::Residue> {
        let m = self.modulus;
        let plus = m.square(&m.add(&point.x, &point.z));
        let minus = m.square(&m.subtract(&point.x, &point.z));
        let gap = m.subtract(&plus, &minus);
        Point {
            x: m.multiply(&plus, &minus),
            z: m.multiply(&gap, &m.add(&minus, &m.multiply(&self.shape, &gap))),
        }
    }

    /// Adds two points. Since points have no y coordinate, the formula also needs their difference.
    fn add(
        &self,
        left: &Point<M::Residue>,
        right: &Point<M::Residue>,
        difference: &Point<M::Residue>,
    ) -> Point<M::Residue> {
        let m = self.modulus;
        let first = m.multiply(&m.subtract(&left.x, &left.z), &m.add(&right.x, &right.z));
        let second = m.multiply(&m.add(&left.x, &left.z), &m.subtract(&right.x, &right.z));
        Point {
            x: m.multiply(&difference.z, &m.square(&m.add(&first, &second))),
            z: m.multiply(&difference.x, &m.square(&m.subtract(&first, &second))),
        }
    }

    /// Multiplies a point by `count`, with Montgomery's ladder.
    fn times(
        &self,
        point: &Point<M::Residue>,
        count: u64,
    ) -> Result<Point<M::Residue>, NumberError> {
        self.interrupt.check()?;
        let (mut this, mut next) = (point.clone(), self.double(point));
        for bit in (0..count.ilog2()).rev() {
            let between = self.add(&this, &next, point);
            (this, next) = match count >> bit & 1 {
                0 => (self.double(&this), between),
                _ => (between, self.double(&next)),
            };
        }
        Ok(this)
    }

    /// Runs the second stage, by baby steps and giant steps. A prime divides the result if the
    /// order of `point` modulo that prime is itself a prime from `bound` to [`SECOND_STAGE_RATIO`]
    /// times `bound`.
    fn second_stage(
        &self,
        point: &Point<M::Residue>,
        bound: u64,
    ) -> Result<M::Residue, NumberError> {
        let m = self.modulus;
        let remainders = (1..GIANT_STEP / 2).filter(|remainder| remainder.gcd(&GIANT_STEP) == 1);
        let babies: Vec<_> =
            remainders.map(|it| self.times(point, it)).collect::<Result<_, _>>()?;
        let stride = self.times(point, GIANT_STEP)?;
        let first = bound / GIANT_STEP;
        let (mut giant, mut next) = (self.times(&stride, first)?, self.times(&stride, first + 1)?);
        let mut product = m.small(1);
        for _ in first..=bound * SECOND_STAGE_RATIO / GIANT_STEP {
            self.interrupt.check()?;
            for baby in &babies {
                let cross =
                    m.subtract(&m.multiply(&giant.x, &baby.z), &m.multiply(&baby.x, &giant.z));
                product = m.multiply(&product, &cross);
            }
            (giant, next) = (next.clone(), self.add(&next, &stride, &giant));
        }
        Ok(product)
    }
}
