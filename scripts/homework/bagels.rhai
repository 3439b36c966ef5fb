// Bagels, for as many games as you like.
import "hw9";

let game = Bagels();
do { game.play() } while agrees("Play again? ");
game.stats();
