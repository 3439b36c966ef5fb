// The Number Game against the keeper that holds out as long as it can.
import "numbergame_questions" as ask;

let digits = ask::digit_count();
let keeper = FabulousSecretKeeper(digits);
ask::until_found(keeper, digits);
puts `That took you ${keeper.guesses} guesses.`;
