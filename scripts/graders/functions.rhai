// Grades a student's own fib, prompt and factors, at the prompt of guesswork or of irb.
// Change a copy, and run that: guesswork grade COPY.rhai --program COMMAND

submission.check("fib: small numbers", |command| {
    let repl = open(command, "fib");
    for n in 1..=10 { repl.expect_value(`fib(${n})`, fib(n)); }
});

submission.check("fib: large numbers, exactly and in time", |command| {
    let repl = open(command, "fib");
    for n in [100, 200, 500] { repl.expect_value(`fib(${n})`, fib(n)); }
});

submission.check("prompt: asks until the answer is accepted", |command| {
    let repl = open(command, "prompt");
    // The line ending is dropped from an answer, and nothing else is.
    for accepted in ["foo", " a "] {
        repl.enter(if repl.is_ruby {
            `prompt("3 char string? ", "not 3 chars") { |s| s.length == 3 }`
        } else {
            `prompt("3 char string? ", "not 3 chars", |s| s.length == 3)`
        });
        for refused in ["foobar", "hi", ""] {
            repl.program.expect_next("3 char string? ");
            repl.program.send(refused);
            repl.program.expect_line("not 3 chars");
        }
        repl.program.expect_next("3 char string? ");
        repl.program.send(accepted);
        repl.program.expect_line(`=> "${accepted}"`);
    }
});

submission.check("factors: each divisor once, in order", |command| {
    let repl = open(command, "factors");
    for n in [24, 16, 1, 13, 36, 0, -6] { repl.expect_factors(n); }
});

submission.check("factors: tries only up to the square root", |command| {
    let repl = open(command, "factors");
    repl.expect_factors(10 ** 10);
});

submission.check("factors: is lazy", |command| {
    let repl = open(command, "factors");
    repl.print_factors("10 ** 40");
    for divisor in [1, 2, 4, 5, 8, 10] { repl.program.expect_line(`${divisor}`); }
});

// Starts the REPL, and makes sure that the function is the student's and not a built-in one.
fn open(command, function) {
    let repl = #{ program: spawn(command), is_ruby: false, takes_n: false };
    // Ruby rounds this quotient down, and Rhai toward zero.
    repl.enter("-7 / 2");
    repl.is_ruby = repl.program.expect(["=> -4\n", "=> -3\n"]).ends_with("-4\n");
    if repl.is_ruby { return repl; }

    let parameters = if function == "prompt" { 3 } else { 1 };
    if repl.holds(`is_def_fn("${function}", ${parameters})`) { return repl; }
    if function == "factors" {
        if repl.holds(`is_def_fn("int", "factors", 1)`) { return repl; }
        repl.takes_n = repl.holds(`is_def_fn("factors", 2)`);
    }
    if !repl.takes_n { throw `the program does not define a ${function} of its own`; }
    repl
}

fn enter(code) {
    this.program.expect("> ");
    this.program.send(code);
}

fn holds(condition) {
    this.enter(condition);
    this.program.expect_next(["=> true\n", "=> false\n"]) == "=> true\n"
}

fn expect_value(code, value) {
    this.enter(code);
    this.program.expect_line(`=> ${value}`);
}

fn print_factors(n) {
    this.enter(if this.is_ruby {
        `(${n}).factors { |d| puts d }`
    } else if this.takes_n {
        `factors(${n}, |d| puts d)`
    } else {
        `(${n}).factors(|d| puts d)`
    });
}

fn expect_factors(n) {
    this.print_factors(n);
    for divisor in n.factors() { this.program.expect_line(`${divisor}`); }
    this.program.expect_line("=> nil");
}
