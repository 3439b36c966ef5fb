// Calls a student's Number and RandomSecretKeeper, through `java numbergame.Adapter calls`.

const SET = submission.parameters(#{ lengths: [1, 2, 3, 4, 5, 6, 7] });
const CALLS = 20;

submission.check("Number: asInt gives the number back", |command| {
    let java = talk(command);
    for length in SET.lengths {
        let number = random_number(length);
        demand(java, `new Number(${number}).asInt()`, number, "asInt gives the number that was passed to the constructor");
    }
});

submission.check("Number: isValid", |command| {
    let java = talk(command);
    let rule = "A valid number has exactly numDigits digits, and no digit twice";
    for length in SET.lengths {
        for round in 0..CALLS {
            let number = random_number(length);
            let repeating = `${number}`.chars();
            let places = (0..length).sample(2).sorted();
            repeating[places[-1]] = repeating[places[0]];
            let too_long = [random_number(length + 1), number * 10 + number % 10];
            for pair in [[number, length], [number, length + 1], [repeating.join().to_i(), length], [too_long[round % 2], length]] {
                demand(java, `new Number(${pair[0]}).isValid(${pair[1]})`, pair[0].is_valid(pair[1]), rule);
            }
        }
    }
});

submission.check("Number: similarityWith", |command| {
    let java = talk(command);
    let rule = "The positive part counts the digits in place, and the negative part the shared digits out of place";
    for length in SET.lengths {
        for round in 0..CALLS {
            let one = random_number(length);
            let other = if round == 0 { one } else { random_number(length) };
            demand(java, `new Number(${one}).similarityWith(new Number(${other}))`, one.similarity_with(other), rule);
        }
    }
});

submission.check("RandomSecretKeeper: keeps one valid secret", |command| {
    let java = talk(command);
    for round in 0..60 { find_secret(java, [4, 3, 2, 1][round % 4]); }
});

submission.check("RandomSecretKeeper: picks a random secret", |command| {
    // Two runs of right work agree in so many clues far less than once in a million times.
    let runs = [talk(command), talk(command)].map(|java| (0..40).map(|round| {
        value(java, "keeper = new RandomSecretKeeper(4)");
        [1234, 5678, 9012].map(|guess| value(java, `keeper.getSimilarity(${guess})`))
    }));
    if runs[0].uniq().length == 1 { throw "The secret must be random, but 40 keepers gave the same clues to 1234, 5678 and 9012."; }
    if runs[0] == runs[1] { throw "The secret must be random, but each run of the program has the same secrets."; }
});

fn random_number(length) {
    let first = rand(9) + 1;
    [first, (0..=9).filter(|digit| digit != first).sample(length - 1)].join().to_i()
}

fn value(java, entry) {
    java.answer(entry);
    let line = java.lines.last() ?? "";
    if !line.starts_with("=> ") { java.fail("The call must return, and not throw."); }
    line.slice(3..line.length)
}

fn demand(java, entry, wanted, rule) {
    if value(java, entry) != `${wanted}` { java.fail(`${rule}: this call gives ${wanted}.`); }
}

fn find_secret(java, length) {
    let rules = Game("numbers", length);
    let candidates = rules.candidates();
    let moves = [];
    value(java, `keeper = new RandomSecretKeeper(${length})`);
    while moves.last()?.clue != rules.win {
        let tried = candidates[rand(candidates.length)];
        let line = value(java, `keeper.getSimilarity(${tried})`);
        moves.push(#{ guess: tried, clue: numbers_in(line).join(","), line: line });
        candidates = candidates.partition(tried)[moves[-1].clue];
        if candidates == nil {
            let few = rules.contradiction(moves).map(|told| `| ${told.guess} gets ${told.line}`);
            throw [`The secret is one number of ${length} different digits with no leading zero. None fits these clues:`, few].join("\n");
        }
    }
}
