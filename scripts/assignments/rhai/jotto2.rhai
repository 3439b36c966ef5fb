// Plays a student's Jotto, in which the program finds the word. With --again, one object plays on and on.
import "hw9" as hw9;

let game = hw9::Jotto();
do { game.play2() } while "--again" in ARGS;
