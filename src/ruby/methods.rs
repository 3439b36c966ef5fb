//! The table of the Ruby methods that are translated, each with a template of its Rhai.
//!
//! In a template, `$r` is the receiver and `$1`, `$2` and `$3` are the arguments. A block is `$v` if its value is used,
//! `$t` if it is a test, `$p` if it is a test of two parameters, `$e` if only its effects count, `$f` if it folds an
//! item into a result, and `$c` if it compares two items. For a function such as `Math.sqrt`, the first argument takes
//! the place of the receiver.

use super::types::Type;
use Gives::*;
use On::*;

/// The receivers that a row of the table applies to. A receiver of unknown type uses the first row whose variant does
/// not start with `Only`. So on a value of any other type, that row's Rhai must either give Ruby's result or fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum On {
    Anything,
    Integers,
    Numbers,
    Texts,
    Arrays,
    Hashes,
    Sets,
    /// Any value that is `Enumerable` in Ruby.
    Items,
    Lambdas,
    OnlyNaturals,
    OnlyIntegers,
    OnlyTexts,
    OnlyArrays,
    OnlyArraysOfText,
    OnlyHashes,
    OnlySets,
    /// Arrays, ranges and enumerators.
    OnlyLists,
    OnlyEnumerators,
    OnlyLambdas,
    /// A function with no arguments.
    Nothing,
}

/// The type of a method's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    Unknown,
    Nil,
    Bool,
    Natural,
    Integer,
    Float,
    Text,
    Hash,
    Set,
    /// A new value of the receiver's type.
    Same,
    /// One of the receiver's items, or `nil`.
    Item,
    /// An item of the receiver, which is never missing. It is used inside `ArrayOf` and `Loop`.
    EachItem,
    /// A pair of an item and its index.
    Indexed,
    /// What the block gives.
    BlockValue,
    /// The sum of the items, or of what the block gives.
    Sum,
    ArrayOf(&'static Gives),
    /// The row's Rhai gives a sequence. With a block, the method loops over the sequence and returns its receiver.
    /// Without one, it returns an enumerator.
    Loop(&'static Gives),
    Lazy,
    /// The row's Rhai changes the receiver in place, and may store the arguments in it.
    Change(&'static Gives),
    /// The method returns its receiver. The row's Rhai does not, so the translator adds it.
    Receiver,
}

/// One row of the table of methods.
#[derive(Debug)]
pub struct RubyMethod {
    pub on: On,
    /// The method's names in Ruby, with spaces between them.
    pub names: &'static str,
    pub rhai: &'static str,
    pub gives: Gives,
    pub keeps: Keeps,
    /// Whether Ruby computes the result from a range's endpoints and not from its items. Such a method is refused on a
    /// range of floats or of letters.
    pub uses_ends: bool,
    /// Whether the method returns a lazy enumerator when its receiver is one.
    pub stays_lazy: bool,
    /// Whether the method changes a `Hash` or a `Set`, or draws at random.
    has_effects: bool,
}

/// What the result of a method may share with its receiver.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keeps {
    Nothing,
    Items,
    /// The result may be the receiver itself, as with a conversion of a value that already has the type.
    Receiver,
}

const fn row(on: On, names: &'static str, rhai: &'static str, gives: Gives) -> RubyMethod {
    RubyMethod {
        on,
        names,
        rhai,
        gives,
        keeps: Keeps::Items,
        uses_ends: false,
        stays_lazy: false,
        has_effects: false,
    }
}

const ITEMS: Gives = ArrayOf(&EachItem);
const GROUPS: Gives = Loop(&ITEMS);

#[rustfmt::skip]
const METHODS: &[RubyMethod] = &[
    row(Anything, "nil?", "$r == nil", Bool),
    row(OnlyIntegers, "to_s", "$r.to_string()", Text).converting(),
    row(Anything, "to_s", "ruby_to_s($r)", Text).converting(),
    row(Anything, "inspect", "ruby_inspect($r)", Text).keeping_nothing(),
    row(OnlyTexts, "to_i", "$r.to_i()", Integer),
    row(Anything, "to_i", "ruby_to_i($r)", Integer),
    row(Anything, "to_f", "ruby_to_f($r)", Float),
    row(Anything, "dup clone", "ruby_dup($r)", Same),
    row(Anything, "between?", "ruby_compare($r, $1) >= 0 && ruby_compare($r, $2) <= 0", Bool),
    row(Numbers, "clamp", "ruby_clamp($r, $1, $2)", Unknown),
    row(Lambdas, "call", "call($r)", Unknown),
    row(Lambdas, "call", "call($r, $1)", Unknown),
    row(OnlyLambdas, "[]", "call($r, $1)", Unknown).keeping_nothing(),
    row(Lambdas, "call", "call($r, $1, $2)", Unknown),
    row(Lambdas, "call", "call($r, $1, $2, $3)", Unknown),

    row(Integers, "times", "0..$r", Loop(&Natural)),
    row(Integers, "upto", "$r..=$1", Loop(&Same)),
    row(Integers, "downto", "($r..=$1).step(-1)", Loop(&Integer)),
    row(Integers, "step", "($r..=$1).step($2)", Loop(&Integer)),
    row(OnlyIntegers, "step", "$r..=$1", Loop(&Same)),
    row(OnlyIntegers, "step", "($r..)", Loop(&Same)),
    row(Integers, "factors", "$r.factors($e)", Nil),
    row(Integers, "even?", "$r.is_even()", Bool),
    row(Integers, "odd?", "$r.is_odd()", Bool),
    row(Integers, "prime? Prime.prime?", "is_prime($r)", Bool),
    row(Integers, "prime_division Prime.prime_division", "factorize($r)", ArrayOf(&ArrayOf(&Natural))),
    row(Integers, "Prime.each", "primes($r)", Loop(&Natural)),
    row(Nothing, "Prime.each", "(2..).filter(|n| is_prime(n))", Loop(&Natural)),
    row(Integers, "Prime.first Prime.take", "(2..).filter(|n| is_prime(n)).take($r)", ArrayOf(&Natural)),
    row(OnlyIntegers, "succ next", "$r + 1", Same),
    row(Integers, "succ next", "$r - -1", Integer),
    row(Integers, "pred", "$r - 1", Integer),
    row(Integers, "~", "$r ^ -1", Integer),
    row(Integers, "gcd", "gcd($r, $1)", Natural),
    row(Integers, "lcm", "lcm($r, $1)", Natural),
    row(Integers, "pow", "pow_mod($r, $1, $2)", Integer),
    row(OnlyNaturals, "digits", "digits($r).reversed()", ArrayOf(&Natural)),
    row(Integers, "digits", "digits(ruby_not_negative($r)).reversed()", ArrayOf(&Natural)),
    row(Integers, "digits", "digits(ruby_not_negative($r), $1).reversed()", ArrayOf(&Natural)),
    row(Integers, "to_s", "ruby_to_s($r, $1)", Text).converting(),
    row(Integers, "chr", "ruby_chr($r)", Text),
    row(Integers, "to_r Rational", "Rational($r)", Unknown),
    row(Integers, "Rational", "Rational($r, $1)", Unknown),
    row(Integers, "Integer.sqrt", "isqrt($r)", Natural),
    row(Integers, "rand", "rand($r)", Natural),
    row(OnlyLists, "rand", "$r.sample()", Item),
    row(Numbers, "zero?", "$r == 0", Bool),
    row(Numbers, "positive?", "$r > 0", Bool),
    row(Numbers, "negative?", "$r < 0", Bool),
    row(OnlyIntegers, "abs magnitude", "$r.abs()", Natural),
    row(Numbers, "abs magnitude", "$r.abs()", Same),
    row(Numbers, "div", "div($r, $1)", Integer),
    row(Numbers, "modulo", "modulo($r, $1)", Unknown),
    row(Numbers, "divmod", "ruby_divmod($r, $1)", ArrayOf(&Unknown)),
    row(Numbers, "floor", "div($r, 1)", Integer),
    row(Numbers, "ceil", "-div(-$r, 1)", Integer),
    row(Numbers, "truncate", "ruby_to_i($r)", Integer),
    row(Numbers, "round", "ruby_round($r, 0)", Integer),
    row(Numbers, "round", "ruby_round($r, $1)", Unknown),
    row(Numbers, "fdiv", "ruby_fdiv($r, $1)", Float),
    row(Numbers, "numerator", "Rational($r).numerator", Integer),
    row(Numbers, "denominator", "Rational($r).denominator", Natural),
    row(Numbers, "Math.sqrt", "ruby_sqrt($r)", Float),
    row(Numbers, "Math.log", "ln(ruby_not_negative($r))", Float),
    row(Numbers, "Math.log", "ln(ruby_not_negative($r)) / ln(ruby_not_negative($1))", Float),
    row(Numbers, "Math.log2", "log(ruby_not_negative($r), 2)", Float),
    row(Numbers, "Math.log10", "log(ruby_not_negative($r))", Float),
    row(Numbers, "Math.exp", "exp($r * 1.0)", Float),
    row(Numbers, "Math.sin", "sin($r * 1.0)", Float),
    row(Numbers, "Math.cos", "cos($r * 1.0)", Float),
    row(Numbers, "Math.tan", "tan($r * 1.0)", Float),
    row(Numbers, "Math.atan", "atan($r * 1.0)", Float),
    row(Numbers, "Math.hypot", "hypot($r * 1.0, $1 * 1.0)", Float),

    row(Texts, "upcase", "$r.upcase()", Text),
    row(Texts, "downcase", "ruby_downcase($r)", Text),
    row(Texts, "capitalize", "ruby_capitalize($r)", Text),
    row(Texts, "strip", "ruby_strip($r)", Text),
    row(Texts, "chomp", "ruby_chomp($r)", Text),
    row(Texts, "chars", r#"ruby_split($r, "")"#, ArrayOf(&Text)),
    row(Texts, "each_char", r#"ruby_split($r, "")"#, Loop(&Text)),
    row(Texts, "lines", "ruby_lines($r)", ArrayOf(&Text)),
    row(Texts, "each_line", "ruby_lines($r)", Loop(&Text)),
    row(Texts, "bytes", "$r.to_blob().to_array()", ArrayOf(&Natural)),
    row(Texts, "split", r#"ruby_split($r, " ")"#, ArrayOf(&Text)),
    row(Texts, "split", "ruby_split($r, $1)", ArrayOf(&Text)),
    row(Texts, "start_with?", "$r.starts_with($1)", Bool),
    row(Texts, "end_with?", "$r.ends_with($1)", Bool),
    row(Texts, "ord", "$r.ord()", Natural),
    row(Texts, "to_i", "ruby_to_i($r, $1)", Integer),
    row(Texts, "gsub", "ruby_gsub($r, $1, $2)", Text),
    row(Texts, "sub", "ruby_sub($r, $1, $2)", Text),
    row(Texts, "tr", "ruby_tr($r, $1, $2)", Text),
    row(OnlyTexts, "delete", r#"ruby_tr($r, $1, "")"#, Text),
    row(Texts, "ljust", "$r.ljust($1)", Text),
    row(Texts, "ljust", "$r.ljust($1, $2)", Text),
    row(Texts, "rjust", "$r.rjust($1)", Text),
    row(Texts, "rjust", "$r.rjust($1, $2)", Text),
    row(Texts, "center", "$r.center($1)", Text),
    row(Texts, "center", "$r.center($1, $2)", Text),
    row(Texts, "File.read", "ruby_read($r)", Text),
    row(Texts, "File.readlines IO.readlines", "ruby_lines(ruby_read($r))", ArrayOf(&Text)),
    row(OnlyTexts, "reverse", "$r.reversed()", Text),
    row(OnlyTexts, "size length", "$r.length()", Natural).keeping_nothing(),
    row(OnlyTexts, "empty?", "$r.is_empty()", Bool).keeping_nothing(),
    row(OnlyTexts, "include?", "$r.contains($1)", Bool).keeping_nothing(),
    row(OnlyTexts, "count", "$r.ruby_count($1)", Natural),
    row(OnlyTexts, "index", "$r.ruby_index($1)", Natural),
    row(OnlyTexts, "[] slice", "$r.ruby_at($1)", Text).keeping_nothing(),
    row(OnlyTexts, "[] slice", "$r.ruby_at($1, $2)", Text).keeping_nothing(),
    row(OnlyTexts, "<< concat", "$r += ruby_text($1)", Change(&Receiver)),

    row(OnlyHashes, "[]", "$r[$1]", Unknown).keeping_nothing(),
    row(OnlyHashes, "include? member?", "$1 in $r", Bool).keeping_nothing(),
    row(Hashes, "key? has_key?", "$r.contains($1)", Bool).keeping_nothing(),
    row(Hashes, "keys", "$r.keys()", ArrayOf(&Unknown)),
    row(Hashes, "values", "$r.values()", ArrayOf(&Unknown)),
    row(Hashes, "each_key", "$r.keys()", Loop(&Unknown)),
    row(Hashes, "each_value", "$r.values()", Loop(&Unknown)),
    row(Hashes, "each_pair", "$r", Loop(&EachItem)),
    row(Hashes, "fetch", "$r.fetch($1, $2)", Unknown),
    row(OnlyHashes, "delete", "$r.delete($1)", Unknown).with_effects(),
    row(Hashes, "invert", "zip($r.values(), $r.keys()).to_hash()", Hash),
    row(Hashes, "transform_values", "zip($r.keys(), $r.values().map($v)).to_hash()", Hash),
    row(OnlyHashes, "select filter", "$r.filter($p).to_hash()", Hash),
    row(OnlyHashes, "reject", "$r.reject($p).to_hash()", Hash),
    row(Nothing, "Set.new", "Set()", Set),
    row(Items, "to_set Set.new", "Set($r)", Set),
    row(OnlySets, "<< add", "$r.add($1)", Receiver),
    row(Sets, "add", "$r.add($1)", Receiver),
    row(Sets, "add?", "if $r.add($1) { $r }", Set).with_effects(),
    row(OnlySets, "delete", "$r.delete($1)", Receiver),

    row(OnlyArrays, "<<", "$r.push($1)", Change(&Receiver)),
    row(Arrays, "<<", "$r.ruby_append($1)", Change(&Receiver)),
    row(Arrays, "push append", "$r.push($1)", Change(&Receiver)),
    row(Arrays, "unshift prepend", "$r.insert(0, $1)", Change(&Receiver)),
    row(OnlyArrays, "concat", "$r.append($1)", Change(&Receiver)),
    row(OnlyArrays, "pop", "$r.pop()", Change(&Item)),
    row(OnlyArrays, "shift", "$r.shift()", Change(&Item)),
    row(OnlyArrays, "delete_at", "$r.remove($1)", Change(&Item)),
    row(OnlyArrays, "clear", "$r.clear()", Change(&Receiver)),
    row(Arrays, "sort!", "$r.sort()", Change(&Receiver)),
    row(Arrays, "reverse!", "$r = $r.reversed()", Change(&Receiver)),
    row(Arrays, "shuffle!", "$r = $r.shuffle()", Change(&Receiver)),
    row(Arrays, "[] slice at", "$r.ruby_at($1)", Item).keeping_nothing(),
    row(Arrays, "[] slice", "$r.ruby_at($1, $2)", Same).keeping_nothing(),
    row(Arrays, "reverse", "$r.reversed()", Same),
    row(Arrays, "join", r#"ruby_join($r, "")"#, Text),
    row(Arrays, "join", "ruby_join($r, $1)", Text),
    row(Arrays, "flatten", "ruby_list($r).flatten()", ArrayOf(&Unknown)),
    row(Arrays, "flatten", "ruby_list($r).flatten($1)", ArrayOf(&Unknown)),
    row(Arrays, "compact", "ruby_list($r).filter(|x| x != nil)", ITEMS).lazily(),
    row(Arrays, "rotate", "ruby_rotate($r, 1)", ITEMS),
    row(Arrays, "rotate", "ruby_rotate($r, $1)", ITEMS),
    row(Arrays, "transpose", "ruby_transpose($r)", ITEMS),
    row(Arrays, "product", "product($r, $1)", ArrayOf(&ArrayOf(&Unknown))),
    row(Arrays, "permutation", "$r.permutations()", GROUPS),
    row(Arrays, "permutation", "$r.permutations($1)", GROUPS),
    row(Arrays, "combination", "$r.combinations($1)", GROUPS),
    row(Arrays, "shuffle", "$r.shuffle()", ITEMS).with_effects(),
    row(Arrays, "sample", "$r.sample()", Item).with_effects(),
    row(Arrays, "sample", "$r.sample($1)", ITEMS).with_effects(),
    row(Arrays, "each_index", "0..$r.length()", Loop(&Natural)).keeping_nothing(),

    row(OnlyEnumerators, "with_index", "$r.with_index()", Loop(&Indexed)).lazily(),
    row(OnlyEnumerators, "with_index", "$r.with_index().map(|pair| [pair[0], pair[1] + $1])", Loop(&ArrayOf(&Unknown))).lazily(),
    row(OnlyEnumerators, "first", "$r.first()", Item).by_ends(),
    row(OnlyArraysOfText, "include? member?", "$r.contains($1)", Bool).keeping_nothing(),
    row(OnlyArrays, "first", "$r.first()", Item),
    row(OnlyArrays, "last", "$r.last()", Item),
    row(OnlyLists, "select filter find_all", "$r.filter($t)", ITEMS).lazily(),
    row(OnlyLists, "reject", "$r.reject($t)", ITEMS).lazily(),
    row(Items, "select filter", "ruby_like($r, $r.filter($p))", Unknown).lazily(),
    row(Items, "reject", "ruby_like($r, $r.reject($p))", Unknown).lazily(),
    row(Items, "select filter find_all", "ruby_list($r).filter($t)", ITEMS).lazily(),
    row(Items, "reject", "ruby_list($r).reject($t)", ITEMS).lazily(),
    row(Items, "size length", "$r.length()", Natural).keeping_nothing(),
    row(Items, "empty?", "$r.length() == 0", Bool).keeping_nothing(),
    row(Items, "include? member? cover?", "$r.ruby_include($1)", Bool).keeping_nothing().by_ends(),
    row(Items, "index find_index", "$r.ruby_index($1)", Natural),
    row(Items, "index find_index", "$r.lazy().map($t).ruby_index(true)", Natural),
    row(Items, "each", "$r", Loop(&EachItem)),
    row(Items, "each_with_index", "$r.with_index()", Loop(&Indexed)).lazily(),
    row(Items, "reverse_each", "$r.reversed()", Loop(&EachItem)),
    row(Items, "each_slice", "$r.each_slice($1)", GROUPS),
    row(Items, "each_cons", "$r.each_cons($1)", GROUPS),
    row(Items, "step", "ruby_range($r).step($1)", Loop(&Integer)),
    row(Items, "lazy", "$r.lazy()", Lazy),
    row(Items, "to_a force entries", "$r.to_array()", ITEMS).converting(),
    row(Items, "to_h", "$r.to_hash()", Hash).converting(),
    row(Items, "to_h", "$r.map($v).to_hash()", Hash).converting(),
    row(Items, "map collect", "$r.map($v)", ArrayOf(&BlockValue)).lazily(),
    row(Items, "flat_map collect_concat", "$r.map($v).flatten(1)", ArrayOf(&Unknown)).lazily(),
    row(Items, "filter_map", "$r.map($v).filter(|x| ruby_truthy(x))", ArrayOf(&BlockValue)).lazily(),
    row(Items, "partition", "ruby_partition($r.to_array(), $r.map($t))", ArrayOf(&ITEMS)),
    row(Items, "find detect", "$r.find($t)", Item),
    row(Items, "all?", "$r.all($t)", Bool),
    row(Items, "all?", "$r.all(|x| ruby_truthy(x))", Bool),
    row(Items, "any?", "$r.any($t)", Bool),
    row(Items, "any?", "$r.any(|x| ruby_truthy(x))", Bool),
    row(Items, "none?", "!$r.any($t)", Bool),
    row(Items, "none?", "!$r.any(|x| ruby_truthy(x))", Bool),
    row(Items, "one?", "$r.lazy().filter($t).take(2).length() == 1", Bool),
    row(Items, "count", "$r.count()", Natural),
    row(Items, "count", "$r.count($t)", Natural),
    row(Items, "count", "$r.ruby_count($1)", Natural),
    row(Items, "first", "$r.ruby_first()", Item).by_ends(),
    row(Items, "last", "$r.ruby_last()", Item).by_ends(),
    row(Items, "first", "$r.take($1)", ITEMS),
    row(Items, "take", "$r.take($1)", ITEMS).lazily(),
    row(Items, "last", "$r.last($1)", ITEMS).by_ends(),
    row(Items, "drop", "$r.drop($1)", ITEMS).lazily(),
    row(Items, "take_while", "$r.take_while($t)", ITEMS).lazily(),
    row(Items, "drop_while", "$r.drop_while($t)", ITEMS).lazily(),
    row(Items, "sum", "$r.sum()", Sum),
    row(Items, "sum", "$r.sum($v)", Sum),
    row(Items, "sum", "([$1] + $r.to_array()).sum()", Unknown),
    row(Items, "inject reduce", "$r.inject($f)", BlockValue),
    row(Items, "inject reduce", "$r.inject($1, $f)", BlockValue),
    row(Items, "min", "$r.min()", Item).by_ends(),
    row(Items, "max", "$r.max()", Item).by_ends(),
    row(Items, "min", "$r.sorted().take($1)", ITEMS).by_ends(),
    row(Items, "max", "$r.sorted().reversed().take($1)", ITEMS).by_ends(),
    row(Items, "minmax", "[$r.min(), $r.max()]", ITEMS).by_ends(),
    row(Items, "min_by", "$r.min_by($v)", Item),
    row(Items, "max_by", "$r.max_by($v)", Item),
    row(Items, "sort", "$r.sorted()", ITEMS),
    row(Items, "sort", "$r.to_array().order($c)", ITEMS),
    row(Items, "sort_by", "$r.sort_by($v)", ITEMS),
    row(Items, "uniq", "$r.uniq()", ITEMS).lazily(),
    row(Items, "uniq", "$r.uniq($v)", ITEMS).lazily(),
    row(Items, "tally", "$r.tally()", Hash),
    row(Items, "group_by", "$r.group_by($v)", Hash),
    row(Items, "zip", "ruby_zip($r, [$1])", ArrayOf(&ArrayOf(&Unknown))),
    row(Items, "zip", "ruby_zip($r, [$1, $2])", ArrayOf(&ArrayOf(&Unknown))),

    row(Integers, "Array.new", "[nil] * $r", ArrayOf(&Nil)),
    row(Integers, "Array.new", "(0..ruby_not_negative($r)).map($v)", ArrayOf(&BlockValue)),
    row(Numbers, "sleep", "sleep($r); ruby_round($r, 0)", Natural),
    row(Nothing, "Hash.new", "Hash()", Hash),
];

impl RubyMethod {
    const fn keeping_nothing(self) -> Self {
        Self { keeps: Keeps::Nothing, ..self }
    }

    const fn converting(self) -> Self {
        Self { keeps: Keeps::Receiver, ..self }
    }

    const fn by_ends(self) -> Self {
        Self { uses_ends: true, ..self }
    }

    const fn lazily(self) -> Self {
        Self { stays_lazy: true, ..self }
    }

    const fn with_effects(self) -> Self {
        Self { has_effects: true, ..self }
    }

    pub fn arguments(&self) -> usize {
        ["$1", "$2", "$3"].iter().filter(|mark| self.rhai.contains(**mark)).count()
    }

    /// Returns the letter after the `$` that stands for the block, if the method takes one.
    pub fn block(&self) -> Option<char> {
        "vtpefc".chars().find(|letter| self.rhai.contains(&format!("${letter}")))
    }
}

pub fn named(name: &str) -> impl Iterator<Item = &'static RubyMethod> {
    METHODS.iter().filter(move |method| method.names.split(' ').any(|listed| listed == name))
}

pub fn has_effects(name: &str) -> bool {
    named(name).any(|method| method.has_effects || matches!(method.gives, Change(_) | Receiver))
}

impl On {
    /// Checks whether a row applies to a receiver of this type. `None` stands for no receiver.
    pub fn takes(self, receiver: Option<&Type>) -> bool {
        let Some(kind) = receiver else { return self == Nothing };
        let is_list = kind.is_array() || kind.is_enumerator() || matches!(kind, Type::Range(_));
        let (fits, is_only) = match self {
            Anything => (!kind.is_enumerator(), false),
            Integers | OnlyIntegers => (kind.is_integer(), self == OnlyIntegers),
            Numbers => (kind.is_number(), false),
            Texts | OnlyTexts => (*kind == Type::Text, self == OnlyTexts),
            Arrays | OnlyArrays => (kind.is_array(), self == OnlyArrays),
            Hashes | OnlyHashes => (*kind == Type::Hash, self == OnlyHashes),
            Sets | OnlySets => (*kind == Type::Set, self == OnlySets),
            Items => (is_list || matches!(kind, Type::Hash | Type::Set), false),
            Lambdas | OnlyLambdas => (*kind == Type::Lambda, self == OnlyLambdas),
            OnlyNaturals => (*kind == Type::Natural, true),
            OnlyArraysOfText => (kind.is_array() && kind.item() == Type::Text, true),
            OnlyLists => (is_list, true),
            OnlyEnumerators => (kind.is_enumerator(), true),
            Nothing => (false, true),
        };
        fits || (!is_only && matches!(kind, Type::Unknown | Type::Nil))
    }
}
