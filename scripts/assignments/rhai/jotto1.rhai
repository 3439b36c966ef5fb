// Plays a student's Jotto, in which the program keeps the word. With --again, one object plays on and on.
import "hw9" as hw9;

let game = hw9::Jotto();
game.play1();
while "--again" in ARGS {
    write("Press Enter for another game: ");
    gets() ?? break;
    game.play1();
}
