// Jotto: you guess the word.
Jotto().play1();
