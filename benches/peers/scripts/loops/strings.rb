length = 0
for round in 0...4000
  text = +""
  for n in 0...500
    if n % 15 == 0
      text << "FizzBuzz"
    elsif n % 3 == 0
      text << "Fizz".upcase
    else
      text << "#{n}:#{round}"
    end
    text << " "
  end
  length += text.split(" ").filter { |word| word != "" }.join(",").length
end
puts length
