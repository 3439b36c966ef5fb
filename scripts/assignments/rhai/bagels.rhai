// Plays a student's Bagels until they have had enough. It does not use their prompt.
import "hw9" as hw9;

let game = hw9::Bagels();
let answer = "y";
while answer == "y" {
    game.play();
    loop {
        write("Play again? ");
        answer = gets() ?? "n";
        if answer in ["y", "n"] { break }
        puts "Enter y or n";
    }
}
game.stats();
