// Jotto: the computer guesses your word.
Jotto().play2();
