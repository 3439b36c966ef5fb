"""Hangman: find a word from words.txt, one letter at a time."""

import random

LIVES = 6


def ask_letter(tried: set[str]) -> str:
    while True:
        letter = input("Your guess? ").strip().lower()
        if len(letter) != 1 or not letter.isalpha():
            print("Enter one letter.")
        elif letter in tried:
            print(f"You have tried {letter}.")
        else:
            return letter


def play(word: str) -> None:
    tried: set[str] = set()
    while (lives := LIVES - len(tried - set(word))) > 0:
        if tried >= set(word):
            print(f"You win! The word was {word}.")
            return
        print(" ".join(letter if letter in tried else "_" for letter in word), f"(lives: {lives})")
        tried.add(ask_letter(tried))
    print(f"You lose. The word was {word}.")


with open("words.txt", encoding="utf-8") as words:
    play(random.choice(words.read().split()))
