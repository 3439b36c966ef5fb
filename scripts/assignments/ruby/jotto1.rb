# frozen_string_literal: true

# Plays a student's Jotto, in which the program keeps the word. With --again, one object plays on and on.
require_relative 'homework'

plays_again = ARGV.delete('--again')
Homework.run do
  game = Jotto.new
  game.play1
  while plays_again
    print 'Press Enter for another game: '
    $stdin.gets or break
    game.play1
  end
end
