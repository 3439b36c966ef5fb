# frozen_string_literal: true

# Plays a student's Jotto, in which the program keeps the word.
require_relative 'homework'

Homework.run { Jotto.new.play1 }
