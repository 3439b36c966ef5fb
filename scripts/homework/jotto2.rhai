// Jotto: the computer guesses your word. The argument names the dictionary.
import "hw9";

Jotto(ARGS.first() ?? "words.txt").play2();
