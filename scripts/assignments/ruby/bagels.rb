# frozen_string_literal: true

# Plays a student's Bagels until they have had enough. It does not use their prompt.
require_relative 'homework'

Homework.run do
  game = Bagels.new
  answer = 'y'
  while answer == 'y'
    game.play
    loop do
      print 'Play again? '
      answer = $stdin.gets&.chomp || 'n'
      break if %w[y n].include?(answer)

      puts 'Enter y or n'
    end
  end
  game.stats
end
