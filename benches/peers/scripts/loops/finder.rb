def clue(guess, secret)
  bulls = 0
  cows = 0
  for place in 0...4
    if guess[place] == secret[place]
      bulls += 1
    elsif secret.include?(guess[place])
      cows += 1
    end
  end
  bulls * 10 + cows
end
def guesses_for(secret, candidates)
  count = 1
  while candidates[0] != secret
    guess = candidates[0]
    given = clue(guess, secret)
    candidates = candidates.filter { |candidate| clue(guess, candidate) == given }
    count += 1
  end
  count
end
codes = (0...10).to_a.permutation(4).to_a
total = 0
for n in 0...200
  total += guesses_for(codes[n * 25], codes)
end
puts total
