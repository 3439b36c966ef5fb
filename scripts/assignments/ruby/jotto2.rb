# frozen_string_literal: true

# Plays a student's Jotto, in which the program finds the word. With --again, one object plays on and on.
require_relative 'homework'

plays_again = ARGV.delete('--again')
Homework.run do
  game = Jotto.new
  game.play2
  game.play2 while plays_again
end
