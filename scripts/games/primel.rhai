// Primel: Wordle with the five-digit primes for words. A built-in clue rule needs no table.
let codes = primes(99999).filter(|prime| prime > 9999).map(|prime| prime.to_string());

Game("wordle", #{ secrets: codes })
