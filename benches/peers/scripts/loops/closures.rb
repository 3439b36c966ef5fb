def compose(f, g) = ->(x) { g.call(f.call(x)) }
factor = 3
step = compose(->(x) { x * factor + 1 }, ->(x) { x % 1000003 })
calls = 0
count = -> { calls += 1 }
value = 1
for i in 0...3000000
  value = step.call(value + i)
  count.call
end
puts "#{value} #{calls}"
