// Jotto: you guess the word. The argument names the dictionary.
import "hw9";

Jotto(ARGS.first() ?? "words.txt").play1();
