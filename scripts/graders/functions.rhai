// Grades a student's own fib, prompt and factors, at the prompt of guesswork or of Ruby.

const SET = submission.parameters(#{ large_fibs: [100, 200, 500] });
const QUESTION = "Is it ok? ";
const COMPLAINT = "That is not fine";
const NO_FAILURE = "It must work for any integer of at least 0.";

submission.check("fib: small numbers", |command| {
    let repl = open(command, "fib");
    for n in (1..=10).to_array() + [11 + rand(10)] { repl.expect_fib(n); }
});

submission.check("fib: large numbers, exactly and in time", |command| {
    let repl = open(command, "fib");
    // The numbers that are drawn cannot have been stored.
    let least = SET.large_fibs.min() ?? 100;
    let most = SET.large_fibs.max() ?? 100;
    let drawn = (0..3).map(|trial| least + 1 + rand(max(most - least, 20)));
    for n in SET.large_fibs + drawn { repl.expect_fib(n); }
});

submission.check("prompt: asks until the answer is accepted", |command| {
    let repl = open(command, "prompt");
    repl.call_prompt();
    for refused in ["foobar", "hi", ""] {
        repl.talk.answer(refused);
        if !repl.talk.asks(QUESTION) { repl.talk.fail("It must ask again for as long as the block refuses the answer."); }
    }
    repl.talk.answer("ok");
    if repl.value() == nil { repl.talk.fail("It must return once the block accepts the answer."); }
});

submission.check("prompt: returns the line without its ending", |command| {
    let repl = open(command, "prompt");
    for accepted in ["ok", " ok, Fine "] {
        repl.call_prompt();
        repl.talk.answer(accepted);
        if repl.value() != `"${accepted}"` {
            repl.talk.fail(`It must return the line without its ending, and otherwise as typed: "${accepted}".`);
        }
    }
});

submission.check("prompt: shows the question and the error as given", |command| {
    let repl = open(command, "prompt");
    repl.call_prompt();
    repl.talk.shows([], QUESTION);
    repl.talk.answer("no");
    if repl.talk.asks(QUESTION) { repl.talk.shows([COMPLAINT], QUESTION); }
});

submission.check("factors: each divisor once, in order", |command| {
    let repl = open(command, "factors");
    for n in [24, 16, 1, 13, 36, 2, 97 * 97, 100 + rand(900)] {
        let wanted = n.factors().map(|divisor| `${divisor}`);
        if repl.factors_of(n, nil, NO_FAILURE) != wanted {
            repl.talk.fail(`The block gets each divisor once, in increasing order: ${wanted.join(", ")}.`);
        }
    }
    // What 0 gives is left open.
    repl.factors_of(0, nil, NO_FAILURE);
});

submission.check("factors: returns nil", |command| {
    let repl = open(command, "factors");
    for n in [24, 1] {
        repl.factors_of(n, nil, NO_FAILURE);
        if repl.value() != "nil" { repl.talk.fail("It must return nil."); }
    }
});

submission.check("factors: tries only up to the square root", |command| {
    let repl = open(command, "factors");
    let rule = "It must try only the numbers up to the square root, and get the larger divisors from those.";
    let even = 2 * (10 ** 10 + rand(10 ** 9));
    if `${even / 2}` !in repl.factors_of(even, nil, rule) { repl.talk.fail(rule); }
    let prime = prime_from(10 ** 10 + rand(10 ** 9));
    if `${prime}` !in repl.factors_of(prime, nil, rule) { repl.talk.fail(rule); }
    if repl.searches_back() {
        repl.talk.fail("It must remember the partner of each divisor, and not search for the larger ones a second time.");
    }
});

submission.check("factors: is lazy", |command| {
    let rule = "It must hand each divisor to the block as soon as it finds it.";
    // Nothing can factorize the second number in time, so its first divisors come only if they are sought first.
    let hard = 2 * prime_from(10 ** 30 + rand(10 ** 9)) * prime_from(10 ** 35);
    for (n, enough) in zip([10 ** 40, hard], [10, 2]) {
        let repl = open(command, "factors");
        if repl.factors_of(n, enough, rule).is_empty() { repl.talk.fail(rule); }
    }
});

// Starts the REPL, and makes sure that the function is the student's and not a built-in one.
fn open(command, function) {
    let repl = #{ talk: talk(command), is_ruby: false, takes_n: false };
    // Ruby rounds this quotient down, and Rhai toward zero.
    repl.talk.answer("-7 / 2");
    repl.is_ruby = repl.value() == "-4";
    if repl.is_ruby {
        repl.talk.clear_screen();
        return repl;
    }

    let parameters = if function == "prompt" { 3 } else { 1 };
    let is_defined = repl.holds(`is_def_fn("${function}", ${parameters})`);
    if function == "factors" && !is_defined {
        is_defined = repl.holds(`is_def_fn("i64", "factors", 1)`);
        repl.takes_n = !is_defined && repl.holds(`is_def_fn("factors", 2)`);
    }
    if !is_defined && !repl.takes_n { throw `The program does not define a ${function} of its own.`; }
    repl.talk.clear_screen();
    repl
}

fn prime_from(n) {
    (n..).find(|candidate| is_prime(candidate))
}

// Whether it does as much work between the last two divisors of a product of two primes as between the first two.
// Ruby's steps are counted. Rhai's are timed, so one good trial of several is enough.
fn searches_back() {
    let prime = prime_from(if this.is_ruby { 10000 } else { 200000 } + rand(1000));
    let n = prime * prime_from(prime + 1);
    for trial in 0..5 {
        let note = "|d| at.push(start.elapsed)";
        this.talk.answer(if this.is_ruby {
            `steps = 0; at = []; TracePoint.new(:line, :b_call, :c_call) { steps += 1 }.enable { ${n}.factors { at << steps } }; at.size == 4 && 4 * (at[3] - at[2]) > at[1] - at[0] + 400`
        } else {
            let probe = if this.takes_n { `factors(${n}, ${note})` } else { `${n}.factors(${note})` };
            `let start = timestamp(); let at = []; ${probe}; at.len() == 4 && 4 * (at[3] - at[2]) > at[1] - at[0] + 0.002`
        });
        if this.value() != "true" { return false; }
    }
    this.talk.clear_screen();
    true
}

// That of the last entry as it is shown, or nil if the entry has not given one.
fn value() {
    let parts = this.talk.lines.join("\n").split("=> ");
    if parts.length > 1 { parts[-1].strip() }
}

fn holds(condition) {
    this.talk.answer(condition);
    this.value() == "true"
}

fn expect_fib(n) {
    this.talk.answer(`fib(${n})`, "It must be efficient, and so work out no number twice.");
    if this.value() != `${fib(n)}` { this.talk.fail(`The first two are 1, and each other is the sum of the two before: fib(${n}) is ${fib(n)}.`); }
}

fn call_prompt() {
    let texts = `"${global::QUESTION}", "${global::COMPLAINT}"`;
    this.talk.answer(if this.is_ruby {
        `prompt(${texts}) { |line| line.include?("ok") }`
    } else {
        `prompt(${texts}, |line| "ok" in line)`
    });
    if !this.talk.asks(global::QUESTION) { this.talk.fail("It must show the question, and wait for a line."); }
}

// The divisors that the block gets, until one is at least `enough`. Taking too long breaks `rule`.
fn factors_of(n, enough, rule) {
    let stop = if enough == nil { "" } else if this.is_ruby { `; break if d >= ${enough}` } else { `; if d >= ${enough} { exit(0) }` };
    this.talk.answer(if this.is_ruby {
        `${n}.factors { |d| puts d${stop} }`
    } else if this.takes_n {
        `factors(${n}, |d| { puts d${stop} })`
    } else {
        `${n}.factors(|d| { puts d${stop} })`
    }, rule);
    if this.talk.prompt != nil && this.value() == nil { this.talk.fail(global::NO_FAILURE); }
    this.talk.lines.filter(|line| numbers_in(line) == [line])
}
