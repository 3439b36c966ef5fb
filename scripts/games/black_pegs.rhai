// Mastermind with black pegs only: the clue is how many symbols are in place.
let mastermind = Game("mastermind", 3, 4);

Game(#{
    secrets: mastermind.secrets(),
    score: |guess, secret| (0..guess.len()).count(|place| guess[place] == secret[place]),
})
