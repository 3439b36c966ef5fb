// Bagels, for as many games as you like.
let game = Bagels();
loop {
    game.play();
    let again = prompt("Play again? ", "Enter y or n", |answer| answer.strip().downcase() in ["y", "n"]);
    if again.strip().downcase() == "n" { break }
}
game.stats();
